"""The iceberg with its support slider, and each concept's profile."""

from markupsafe import Markup

from fca_explore.api.comparisons import compare_each
from fca_explore.api.concept import Concept
from fca_explore.api.context import Context
from fca_explore.api.lattice import Lattice
from fca_explore.core.markup import join
from fca_explore.core.wording import percent, plural
from fca_explore.widgets.explorer.profile import profile
from fca_explore.widgets.explorer.report.figure import ROWS, figure, first_rows
from fca_explore.widgets.explorer.report.stops import Stop, Stops
from fca_explore.widgets.explorer.state import ExplorerState
from fca_explore.widgets.markup import chips, div, note, tag

# Each profile takes a pass over the crosses.
MOST_PROFILES, _FEWEST_PROFILES, _MOST_CROSSES = 300, 10, 2 * 10**9


def _said(stop: Stop) -> str:
    size = len(stop.picture.diagram.lattice)
    return f"{percent(stop.minsupp, 2, trim=True)} or more: {plural(size, 'concept')}"


def _concepts(every: list[Stop], own: Stop) -> dict[str, Concept]:
    """By key: those that the page opens with, and then the larger before the smaller."""
    found: dict[str, Concept] = {}
    for stop in own, *reversed(every):
        diagram = stop.picture.diagram
        drawn = {key: diagram.concept(key) for key in diagram.keys if key not in found}
        found |= sorted(drawn.items(), key=lambda item: -item[1].count)
    return found


def _profiles(state: ExplorerState, concepts: dict[str, Concept]) -> dict[str, Markup]:
    if isinstance(state.settings.source.data, Lattice):
        return {}
    data = state.population()
    affordable = _MOST_CROSSES // max(int(data.attribute_counts.sum()), 1)
    most = min(max(affordable, _FEWEST_PROFILES), MOST_PROFILES)
    groups = [key for key, concept in concepts.items() if concept.index and concept.count]
    tables = compare_each(data, [state.condition(concepts[key].intent) for key in groups[:most]])
    found = {key: profile(table, data) for key, table in zip(groups[:most], tables, strict=True)}
    return (
        dict.fromkeys(groups, note(f"This page has the profiles of {most} concepts only.")) | found
    )


def _details(
    state: ExplorerState, concepts: dict[str, Concept], objects: bool
) -> dict[str, Markup]:
    data, profiles = state.settings.source.data, _profiles(state, concepts)
    return {
        key: join(
            tag("h3", f"{plural(concept.count, 'row')}, {percent(concept.support)}"),
            tag("p", chips(concept.intent, "All rows, with no attribute in common")),
            tag("p", class_="measures"),
            profiles.get(key),
            first_rows(concept.rows(ROWS), concept.count, data)
            if objects and concept.count and place < MOST_PROFILES and isinstance(data, Context)
            else None,
        )
        for place, (key, concept) in enumerate(concepts.items())
    }


def section(state: ExplorerState, stops: Stops, objects: bool) -> Markup:
    every, own, texts = stops
    start = next(place for place, stop in enumerate(every) if stop is own)
    slider = tag(
        "input",
        type="range",
        class_="fca-minsupp live",
        max=len(every) - 1,
        value=start,
        autocomplete="off",
        aria_label="Least support",
        disabled=len(every) == 1,
    )
    # The picture that the page opens with is there once, as the still.
    pictures = (
        tag("template", stop is not own and Markup(stop.svg), data_stop=_said(stop))
        for stop in every
    )
    return join(
        note(
            "A concept is a group of rows with all that they have in common, and its support is "
            "its share of all rows. Each line leads down to a smaller group that shares more. ",
            tag(
                "span",
                "Lower the support to see smaller groups, and click one to see what sets it apart.",
                class_="live",
            ),
        ),
        figure(
            "The line diagram",
            own.picture.diagram.to_svg(),
            _details(state, _concepts(every, own), objects),
            div("controls", tag("b", "Support"), slider, tag("output", _said(own))),
            pictures,
            tag("template", (tag("p", Markup(text)) for text in texts), class_="texts"),
        ),
    )
