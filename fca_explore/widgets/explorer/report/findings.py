"""The findings, in sentences and as cards."""

from dataclasses import replace
from functools import partial

from markupsafe import Markup

from fca_explore.api.context import Context
from fca_explore.api.findings import Finding, outcome_of, written_value
from fca_explore.api.lattice import Lattice
from fca_explore.core.markup import html, join
from fca_explore.core.wording import percent, plural
from fca_explore.widgets.explorer.profile import profile
from fca_explore.widgets.explorer.report.figure import ROWS, figure, first_rows
from fca_explore.widgets.explorer.settings import FINDINGS
from fca_explore.widgets.explorer.state import ExplorerState
from fca_explore.widgets.explorer.views import VIEWS
from fca_explore.widgets.markup import note, tag

_PHONE = 360, 1200


def _sentence(finding: Finding) -> Markup:
    group = t"{plural(finding.count, 'row')} with <b>{finding.label}</b>"
    if finding.outcome is None:
        return html(t"The {group} form a group.")
    value, other = (written_value(finding, v) for v in (finding.value, finding.parent_value))
    claim = t"<b>{value}</b> of the {group} have {finding.outcome}"
    if outcome_of(finding) != finding.outcome:
        claim = t"The {group} have a mean {finding.outcome} of <b>{value}</b>"
    among = f"for {finding.parent.label}" if finding.parent else "overall"
    return html(t"{claim}, against {other} {among}.")


def _details(state: ExplorerState, finding: Finding, objects: bool) -> Markup:
    source, written = state.settings.source, partial(written_value, finding)
    said = f"{plural(finding.count, 'row')}, {percent(finding.support)} of all."
    if finding.outcome is not None:
        low, high = map(written, finding.interval)
        said += f" {outcome_of(finding)} {written(finding.value)} (likely {low} to {high})."
    rows = None
    if objects and isinstance(source.data, Context):
        selected = state.lattices_of(source.data).data(source.restriction)
        assert isinstance(selected, Context)
        group = selected.select(finding.condition).lattice(1).top
        rows = first_rows(group.rows(ROWS), group.count, source.data)
    return join(
        tag("h3", finding.label), tag("p", said), profile(finding.profile, source.data), rows
    )


def section(state: ExplorerState, objects: bool) -> Markup:
    source = replace(state.settings.source, view=FINDINGS)
    if isinstance(source.data, Lattice):
        return Markup()
    picture = state.picture
    if picture.findings is None:
        picture = VIEWS[FINDINGS].draw(source, state.lattices_of(source.data), None)
    found = picture.findings
    assert found is not None
    if not found:
        return Markup() if source.target is None else tag("p", f"{found.summary}.")
    cards = picture.cards
    least = (
        source.least_finding
        and f", each with {percent(source.least_finding, 2, trim=True)} or more"
    )
    sentences = (tag("li", _sentence(finding)) for finding in found)
    details = {key: _details(state, finding, objects) for key, finding in cards.items()}
    narrow = tag("template", Markup(picture.diagram.fitted(*_PHONE).to_svg()), class_="narrow")
    return join(
        note(
            f"{found.summary}{least or ''}, the most telling first. Groups can overlap. "
            "They show what goes together, not what causes what."
        ),
        tag("ol", sentences, class_="sentences"),
        tag("p", "Click a card to see what sets its group apart.", class_="fca-note live"),
        figure("The findings as cards", picture.diagram.to_svg(), details, narrow),
    )
