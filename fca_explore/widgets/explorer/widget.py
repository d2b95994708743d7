"""The explorer: ``fca.explore(data)``."""

import os
import sys
from collections import ChainMap
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import traitlets
from traitlets.utils.bunch import Bunch

from fca_explore import datasets
from fca_explore.api.concept import Concept
from fca_explore.api.diagram import Diagram
from fca_explore.api.findings import Finding, Findings
from fca_explore.api.lattice import Lattice
from fca_explore.api.reading import as_context, read
from fca_explore.api.rule import Rule
from fca_explore.core.conditions import callers_variables
from fca_explore.core.files import atomic_path
from fca_explore.core.names import OneOrMore, unknown
from fca_explore.core.threshold import Threshold
from fca_explore.widgets.app import UndoableApp, box
from fca_explore.widgets.explorer.bars import Breadcrumb, Footer, remark, summary
from fca_explore.widgets.explorer.checks import checked
from fca_explore.widgets.explorer.code import as_call, as_code
from fca_explore.widgets.explorer.draft import DraftBar
from fca_explore.widgets.explorer.explain import Explain
from fca_explore.widgets.explorer.lattices import n_objects
from fca_explore.widgets.explorer.notes import Notes
from fca_explore.widgets.explorer.report import report
from fca_explore.widgets.explorer.saved import Saved
from fca_explore.widgets.explorer.settings import FINDINGS, TRAITS, Explorable
from fca_explore.widgets.explorer.shaping.shaper import Shaper
from fca_explore.widgets.explorer.sliders import Sliders
from fca_explore.widgets.explorer.state import ExplorerState
from fca_explore.widgets.explorer.tabs import Side
from fca_explore.widgets.explorer.tabs.data import example_recipe
from fca_explore.widgets.history import History

_CONTEXT_FILES = (".cxt", ".cex", ".oal", ".slf", ".json")
_FIRST_EXAMPLE = "living_beings"


class SettingError(ValueError, traitlets.TraitError):
    """A value that a trait of the explorer cannot take. The explorer stays as it was."""


class _Setting(traitlets.Any):
    allow_none = False  # or None would bypass the validator


class _Condition(_Setting):
    """``@name`` is a variable of whoever sets the trait, and is replaced by its value at once."""

    def __set__(self, explorer: traitlets.HasTraits, value: object) -> None:
        assert isinstance(explorer, Explorer)
        assert self.name
        if isinstance(value, str) and "@" in value and value != explorer._setting(self.name):
            state = explorer._state
            variables = {**state.variables, **callers_variables()}
            try:
                value = checked(self.name, value, state.settings.data, variables)
            except ValueError as error:
                raise SettingError(str(error)) from None
        super().__set__(explorer, value)


class Explorer(UndoableApp[ExplorerState]):
    """Sliders and pickers around a live diagram; see ``explore``.

    Attributes:
        minsupp: The least support, from 0 to 1. Set None to have the explorer choose it.
        minconf: The least confidence of an arrow, or None for no arrows.
        minlift: The least lift of an arrow, or None for any.
        target: The column, attribute or condition to explain, or None.
        k: The most findings to show.
        attributes: The attributes projected on. It takes columns too, and None for all.
        where: The condition that selects objects.
        having: Attributes that the selected objects must have.
        view: ``"findings"``, ``"line"``, ``"nested"``, ``"classes"`` or ``"neighbourhood"``.
        inner: The nested view's inner layer, as in ``Lattice.draw_nested``.
    """

    minsupp = _Setting()
    minconf = _Setting()
    minlift = _Setting()
    target = _Condition()
    k = _Setting()
    attributes = _Setting()
    where = _Condition()
    having = _Setting()
    view = _Setting()
    inner = _Setting()

    def __init__(self, state: ExplorerState, tab: str | None = None) -> None:
        super().__init__()
        self._state, self._at_top = state, False
        self._canvas = self.canvas(
            settled=self._settle,
            choose=self._choose,
            pick=self._pick,
            open=self._open,
            choose_arrow=self._choose_arrow,
            move=state.move,
        )
        shared = self, state, Shaper(state)
        self._sliders, self._side = Sliders(*shared), Side(*shared)
        self._breadcrumb, self._footer = Breadcrumb(*shared), Footer(*shared)
        self._explain, self._notes = Explain(*shared), Notes(*shared)
        self._drafts, self._side.open = DraftBar(*shared), tab
        self.children = [
            self._drafts.widget,
            box(self._explain.widget, self._sliders.widget, classes="fca-bar"),
            self._explain.hint,
            box(self._breadcrumb.widget, self._side.strip, classes="fca-bar"),
            box(self._canvas, self._side.widget, classes="fca-body"),
            self._footer.widget,
            self.notice,
            self._notes.widget,
        ]
        self.redraw()

    @property
    def lattice(self) -> Lattice:
        """The whole iceberg that the traits describe, even when its top or findings are drawn."""
        return self._state.lattice

    @property
    def diagram(self) -> Diagram:
        """The picture on the screen, with dragged nodes where they were put."""
        return self._state.picture.diagram

    @property
    def concept(self) -> Concept | None:
        """The chosen concept, if there is one."""
        return self._state.concept

    @property
    def findings(self) -> Findings:
        """What the Findings view shows, or would show."""
        return self._state.findings

    @property
    def finding(self) -> Finding | None:
        """The chosen card, if there is one."""
        return self._state.finding

    @property
    def rows(self) -> pd.DataFrame | None:
        """The rows of the chosen concept or card."""
        return self._state.rows() if self.concept is None else self.concept.rows()

    @property
    def rule(self) -> Rule | None:
        """The chosen rule, if there is one."""
        return self._state.rule

    @property
    def code(self) -> str:
        """The Python that rebuilds what is on the screen."""
        return as_code(self._state.settings, self._state.picture)

    @property
    def call(self) -> str:
        """The Python that opens this explorer again, as it is."""
        return as_call(self._state.settings)

    def save(
        self,
        path: str | os.PathLike[str],
        format: str | None = None,
        *,
        title: str | None = None,
        objects: bool = False,
    ) -> None:
        """Write the picture or, as ``.html``, a report for a reader without Python.

        The report names no object and shows no row, unless ``objects`` is true.
        """
        if (format or Path(path).suffix[1:].lower()) in ("html", "htm"):
            page = report(self._state, title, objects)
            with atomic_path(path) as temporary:
                temporary.write_text(page, "utf-8")
        elif title is not None or objects:
            raise ValueError("title and objects are for a report. Let the name end in .html.")
        elif not self._state.picture.drawn.n_objects:
            raise ValueError(f"{remark(self._state)} There is no picture to save.")
        else:
            self.diagram.save(path, format)

    def choose(self, attributes: OneOrMore | Finding) -> None:
        """Choose the concept of these attributes, or a finding, as a click on it does."""
        state = self._state
        if isinstance(attributes, Finding):
            if attributes not in (state.picture.findings or ()):
                raise ValueError(f"No card shows {attributes.label}. Choose one of ex.findings.")
            state.choose_card(attributes)
        else:
            if state.view.finds:
                state.lattice.concept(attributes)  # an error leaves the view as it is
                state.change(view="line")
            state.choose(self.diagram.lattice.concept(attributes))
        self._side.open = "Concept"
        self.redraw()

    def show_as_lattice(self, chosen: Iterable[Finding | int] | None = None) -> None:
        """Open the lattice of all findings, or of the chosen ones. The Findings view goes back."""
        self._state.show_as_lattice(chosen)
        self.redraw()

    def tidy(self) -> None:
        """Lay the diagram out afresh."""
        self._state.tidy()
        self.redraw()

    def _setting(self, name: str) -> object:
        value = getattr(self._state.settings, name)
        if name == "attributes" and value is None:
            return self._state.settings.data.attributes
        return value

    @traitlets.validate(*TRAITS)
    def _apply(self, proposal: Bunch) -> object:
        name = proposal["trait"].name
        if proposal["value"] is self._setting(name):
            return proposal["value"]
        # Under hold_trait_notifications, other traits are waiting too.
        wanted = {other: getattr(self, other) for other in TRAITS} | {name: proposal["value"]}
        try:
            self._state.change(**{n: v for n, v in wanted.items() if v is not self._setting(n)})
        except ValueError as error:
            raise SettingError(str(error)) from None
        self._show_error("")
        self.redraw(but=name)
        return self._setting(name)

    def appeared(self) -> None:
        self._drafts.start()

    def _settle(self) -> None:
        self._state.history.rest()
        self._attempt(self._sliders.show_plot)

    def _choose(self, key: str | None) -> None:
        state = self._state
        if state.view.finds:
            state.choose_card(state.picture.cards.get(key or ""))
            self._at_top = key is not None and state.finding is None
        else:
            state.choose(self.diagram.concept(key) if key and key in self.diagram else None)
        if state.node or state.finding:
            self._side.open = "Concept"

    def _pick(self, key: str) -> None:
        if finding := self._state.picture.cards.get(key):
            self._state.pick(finding)

    def _open(self, key: str) -> None:
        if finding := self._state.picture.cards.get(key):
            self._state.zoom_card(finding)
            return
        if key not in self.diagram or self._state.view.finds:
            return
        if self._state.view.walks:
            self._state.change(centre=self.diagram.concept(key).intent)
        else:
            self._state.zoom(self.diagram.concept(key))

    def _choose_arrow(self, *keys: str) -> None:
        if all(key in self.diagram for key in keys) and not self._state.view.finds:
            self._state.rule = self._state.arrow(*map(self.diagram.concept, keys))
        if self._state.rule:
            self._side.open = "Rules"

    def _marks(self) -> tuple[list[str], list[str]]:
        """The keys of the nodes to ring, and of the arrow to stress."""
        diagram, rule, node = self.diagram, self.rule, self._state.node
        if self._state.view.finds:
            cards = self._state.picture.cards
            chosen = [key for key, finding in cards.items() if finding == self.finding]
            # The top card has no profile, but the arrow keys start from it.
            return chosen or list(diagram.keys[:1] if self._at_top else ()), []
        keys = self._state.ends(rule) if rule else [diagram.key(node) if node else None]
        marked = [key for key in keys if key]
        return marked, marked if rule else []

    def redraw(self, but: str | None = None) -> None:
        """Bring the screen and the traits in line with the state; the picture goes first."""
        with self.quietly():
            with self._canvas.hold_sync():
                state, picked = self._state, self._state.picked
                words = "" if state.picture.drawn.n_objects else remark(state)
                self._canvas.show(self.diagram, state.heirs, words)
                self._canvas.chosen, self._canvas.chosen_arrow = self._marks()
                self._canvas.picked = [k for k, f in state.picture.cards.items() if f in picked]
            for part in (
                self._footer,
                self._breadcrumb,
                self._side,
                self._sliders,
                self._explain,
                self._notes,
                self._drafts,
            ):
                part.show()
        self._drafts.keep()
        # The user's observers run last, and may set traits themselves.
        with self.hold_trait_notifications():
            for name in TRAITS:
                if name != but:
                    setattr(self, name, self._setting(name))

    def __repr__(self) -> str:
        if self.view == FINDINGS:
            return f"<Explorer: {summary(self._state).rstrip('.')}>"
        return f"<Explorer at minsupp={self.minsupp:g}: {summary(self._state).rstrip('.').lower()}>"


def _recipe(data: object, variables: dict[str, object]) -> str:
    """The caller's name for the data."""
    named = (name for name, value in variables.items() if value is data and name[0] != "_")
    return next(named, "data")


def explore(
    data: object = None,
    minsupp: float | None = None,
    *,
    target: str | None = None,
    mincount: int | None = None,
    picture: Saved | None = None,
    **traits: object,
) -> Explorer:
    """Live findings and iceberg lattices, with sliders, projection, selection, rules and export.

    It opens on the findings if there is a ``target``, or a DataFrame or table file whose lattice
    is too large to draw and no threshold. ``view="auto"`` treats a Context like such a table.

    Args:
        data: A DataFrame, path, Context, Lattice, Scan or data set's name. Without it, the
            explorer offers the example data and a file upload.
        minsupp: By default one that gives a readable diagram.
        target: The column, attribute or condition to explain.
        mincount: A number of objects, to set ``minsupp`` from.
        picture: The style and the nodes' places, as ``Explorer.call`` writes them.
        **traits: First values for the other traits of ``Explorer``.

    >>> ex = fca.explore(fca.datasets.load("mushroom"), minsupp=0.85)
    >>> ex.minsupp = 0.7
    >>> ex.lattice
    <Lattice: 12 concepts at minsupp=0.7, 8,416 objects>
    """
    if strange := sorted(traits.keys() - set(TRAITS)):
        raise ValueError(
            f"{unknown('option of explore', strange[0], TRAITS)} To choose scales, or how a file "
            "is read, pass a context from Context.from_dataframe or read_context."
        )
    caller = sys._getframe(1)
    recipe, tab, raw = _recipe(data, dict(caller.f_locals)), None, traits.get("view") == "auto"
    if raw:
        del traits["view"]
    # A notebook's variables stay live, for the condition box. A function's are kept as they are.
    own = {} if caller.f_locals is caller.f_globals else dict(caller.f_locals)
    variables = ChainMap(own, caller.f_globals)
    if data is None:
        data, recipe, tab = datasets.load(_FIRST_EXAMPLE), example_recipe(_FIRST_EXAMPLE), "Data"
    elif isinstance(data, str) and data in datasets.names() and not Path(data).exists():
        recipe, data = example_recipe(data), datasets.load(data)
    elif isinstance(data, str | os.PathLike):
        raw = Path(data).suffix.lower() not in _CONTEXT_FILES
        recipe, data = f"fca.read({os.fspath(data)!r})", read(data)
    elif not isinstance(data, Explorable):
        data, recipe, raw = as_context(data), f"fca.as_context({recipe})", True
    if mincount is not None and data.weighted:
        raise ValueError("With weights, no support stands for a mincount. Give minsupp.")
    if mincount is not None:
        minsupp = min(Threshold.parse(minsupp, mincount).minsupp(n_objects(data)), 1)
    raw = raw and not isinstance(data, Lattice)
    state = ExplorerState(
        data, recipe, minsupp, raw=raw, variables=variables, target=target, **traits
    )
    if picture is not None:
        given = {name: getattr(state.settings, name) for name in (*traits, "target", "view")}
        state.restore({**given, "minsupp": minsupp, **picture})
        state.history = History(state.settings)
    return Explorer(state, tab)
