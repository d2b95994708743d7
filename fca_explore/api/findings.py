"""The public classes for findings."""

import operator
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, overload

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.algorithms.found import Found
from fca_explore.algorithms.targets import MEAN
from fca_explore.api.concept import Concept
from fca_explore.api.diagram import Diagram, earlier_drawing
from fca_explore.api.lattice import Lattice, MakeContext
from fca_explore.core.wording import percent, plural
from fca_explore.diagram.views.findings import findings_diagram
from fca_explore.diagram.views.options import DrawOptions
from fca_explore.diagram.views.shown import Shown
from fca_explore.formats import reading, spreadsheet
from fca_explore.formats.source import ReadOptions
from fca_explore.scaling.context_data import ContextData
from fca_explore.scaling.contexts import from_matrix
from fca_explore.scaling.tables import as_frame


class Finding:
    """A group of rows that stands out. It is a concept: the rows that meet a short condition.

    Rows whose target is missing are in no figure.
    """

    def __init__(self, found: Found, number: int) -> None:
        self._found, self._number, self._group = found, number, found.groups[number]

    @property
    def condition(self) -> str:
        """Its shortest condition, which ``select`` takes."""
        return self._found.condition(self._number)

    @property
    def label(self) -> str:
        """The condition in plain words."""
        return self._found.words(self._number)

    @property
    def parent(self) -> Finding | None:
        """The finding that it narrows by one condition; None if it narrows all rows."""
        return Finding(self._found, self._group.parent) if self._group.parent > 0 else None

    @property
    def count(self) -> int:
        """The number of its rows."""
        return self._group.n_rows

    @property
    def support(self) -> float:
        """Its share of all rows."""
        return self._found.support(self._number)

    @property
    def outcome(self) -> str | None:
        """What ``value`` measures: the target, or the class that the group has most in excess.

        In an overview it is the first attribute of the profile.
        """
        return self._found.measures(self._number).outcome

    @property
    def value(self) -> float:
        """The rate or mean of ``outcome`` in the group."""
        return self._found.measures(self._number).value

    @property
    def interval(self) -> tuple[float, float]:
        """The 95 % interval of ``value``. It does not allow for the search."""
        return self._found.measures(self._number).interval

    @property
    def parent_value(self) -> float:
        """The same rate or mean in the parent, or in all rows."""
        return self._found.measures(self._number).parent_value

    @property
    def p_value(self) -> float:
        """How often chance would add as much to the earlier findings, corrected for the search."""
        return self._group.p_value

    @property
    def closure(self) -> tuple[str, ...]:
        """The attributes that all its rows have as well, and that not all other rows have."""
        return self._found.closure(self._number)

    @property
    def profile(self) -> pd.DataFrame:
        """What else is common or rare in the group, as ``Context.compare`` gives it."""
        return self._found.profiles[self._number - 1].copy()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Finding) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def _identity(self) -> tuple[str, int]:
        return self.condition, self.count

    def __str__(self) -> str:
        """The finding in a sentence."""
        return self._found.sentence(self._number)

    def __repr__(self) -> str:
        return f"<Finding {self}>"


class Findings:
    """An immutable sequence of ``Finding``, the most telling first. Get it from ``findings``.

    >>> found = fca.datasets.load("titanic").findings("Survived", k=3)
    >>> [finding.condition for finding in found]
    ["Sex == 'female'", 'Pclass == 3', "Sex == 'female' and Pclass == 3"]
    >>> print(found[0])
    Sex: female (314 rows): Survived 74%, against 38% overall
    """

    def __init__(self, found: Found, make_context: MakeContext) -> None:
        self._found, self._make_context = found, make_context

    @property
    def target(self) -> str | None:
        """What is explained; None in an overview."""
        return None if self._found.target is None else self._found.target.name

    @property
    def count(self) -> int:
        """The number of rows whose target is known."""
        return self._found.groups[0].n_rows

    @property
    def overall(self) -> pd.Series:
        """The rate or mean in all those rows, for each outcome of the target."""
        target = self._found.target
        return pd.Series(self._found.groups[0].values, target.outcomes if target else (), float)

    @property
    def summary(self) -> str:
        """What was asked and of how many rows, and whether anything stands out from chance."""
        return self._found.summary

    def __len__(self) -> int:
        return len(self._found.groups) - 1

    def __iter__(self) -> Iterator[Finding]:
        return (Finding(self._found, number + 1) for number in range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Finding: ...
    @overload
    def __getitem__(self, index: slice) -> list[Finding]: ...
    def __getitem__(self, index: int | slice) -> Finding | list[Finding]:
        if not isinstance(index, slice) and not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"There is no finding {index} among {plural(len(self), 'finding')}.")
        return list(self)[index]

    def head(self, k: int) -> Findings:
        """The first ``k``. They are what a search for ``k`` findings gives."""
        return Findings(self._found.head(k), self._make_context)

    def membership(self, table: Any) -> pd.DataFrame:
        """For each row of a table or context, new or not, whether it belongs to each finding."""
        if isinstance(rows := getattr(table, "_data", None), ContextData):
            return self._found.membership(rows, pd.Index(rows.objects.all))
        frame, scales = as_frame(table), self._found.scales()
        if scales is None:
            return self._found.membership(from_matrix(frame), frame.index)
        options = ReadOptions(kind="table", objects=False, scales=scales)
        return self._found.membership(reading.from_frame(frame, options), frame.index)

    def _numbers(self, chosen: Iterable[Finding | int] | None) -> list[int]:
        every = list(self)
        picked = every if chosen is None else chosen
        return [1 + every.index(f if isinstance(f, Finding) else self[f]) for f in picked]

    def lattice(
        self, chosen: Iterable[Finding | int] | None = None, minsupp: float | None = None
    ) -> Lattice:
        """The iceberg over the conditions of all findings, or of the ``chosen`` ones.

        Its ``context`` has one attribute for each condition, and still knows the target. By
        default ``minsupp`` is just low enough for the smallest of those findings.
        """
        return Lattice(self._found.lattice(self._numbers(chosen), minsupp), self._make_context)

    def draw(
        self,
        *,
        decimals: int | None = None,
        key: bool = True,
        previous: Diagram[Any] | None = None,
        pinned: Mapping[str, tuple[float, float]] | None = None,
    ) -> FindingsDiagram:
        """A card for each finding, below every other that has all its rows.

        The options are those of ``Lattice.draw``. With a ``previous`` picture of more or fewer of
        the same findings, its cards stay where they are.

        >>> fca.datasets.load("titanic").findings("Survived", k=3).draw()
        <Diagram: 3 findings for Survived>
        """
        options = DrawOptions(
            Diagram.MAX_CONCEPTS,
            decimals=decimals,
            key=key,
            previous=earlier_drawing(previous),
            pinned=pinned,
        )
        return FindingsDiagram(self, findings_diagram(self._found, options))

    @cached_property
    def _table(self) -> pd.DataFrame:
        names = ("condition", "count", "support", "outcome", "value")
        table = pd.DataFrame({name: [getattr(f, name) for f in self] for name in names})
        low, high = np.reshape([f.interval for f in self], (-1, 2)).T
        return table.assign(
            low=low,
            high=high,
            parent=pd.array(
                [g.parent - 1 if g.parent else None for g in self._found.groups[1:]], "Int64"
            ),
            parent_value=[f.parent_value for f in self],
            p_value=[f.p_value for f in self],
            closure=pd.Series([f.closure for f in self], dtype=object),
        )

    def to_dataframe(self) -> pd.DataFrame:
        """One row per finding. ``low`` and ``high`` are its interval; ``parent`` is an index."""
        return self._table.copy()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the table as ``.xlsx`` or ``.csv``, for people to read."""
        is_mean = self._found.target is not None and self._found.target.kind == MEAN
        rates = () if is_mean else ("value", "low", "high", "parent_value")
        table = self._table.assign(parent=[f.parent.label if f.parent else "" for f in self])
        table.insert(0, "finding", [finding.label for finding in self])
        spreadsheet.write(table, path, "findings", shares=("support", *rates))

    def __repr__(self) -> str:
        return "\n".join([f"<Findings: {self.summary}>", *map(str, self)])

    def _repr_html_(self) -> str:
        return self.draw()._repr_html_()


class FindingsDiagram(Diagram):
    """The cards of findings. Its ``keys`` are that of all rows, then those of the findings.

    Its ``lattice`` and concepts are those of ``Findings.lattice``, which is mined on first use.
    """

    def __init__(self, findings: Findings, shown: Shown) -> None:
        """Users get it from ``Findings.draw``."""
        self.findings = findings
        self._drawing, self._concepts, self._nesting = shown

    @cached_property
    def lattice(self) -> Lattice:
        """The iceberg over the findings' conditions."""
        return self.findings.lattice()

    @property
    def indices(self) -> ndarray:
        """Each card's concept in ``lattice``."""
        return np.array([self.concept(key).index for key in self.keys])

    def finding(self, key: str) -> Finding | None:
        """The finding on a card; None for the card of all rows."""
        number = int(self._concepts[self._node(key)])
        return self.findings[number - 1] if number else None

    def key(self, concept: Finding | Concept) -> str | None:
        """The key of a finding's card; None if it is not drawn."""
        if isinstance(concept, Concept):
            return super().key(concept)
        return dict(zip(self.findings, self.keys[1:], strict=True)).get(concept)

    def concept(self, key: str) -> Concept:
        """A card's concept in ``lattice``."""
        group = self.findings._found.groups[self._concepts[self._node(key)]]
        return self.lattice.concept([part.attribute for part in group.parts])

    def _node(self, key: str | Finding | Concept) -> int:
        return super()._node((self.key(key) or repr(key)) if isinstance(key, Finding) else key)

    @cached_property
    def _extent_lines(self) -> dict[str, str]:
        return {}


def conditions_of(finding: Finding) -> dict[str, str]:
    """The attributes that a finding has in the findings' lattice, each with its condition."""
    return {part.attribute: part.condition for part in finding._group.parts}


def written_value(finding: Finding, value: float) -> str:
    """A rate or mean, as the finding's card writes it."""
    target = finding._found.target
    return percent(value) if target is None else target.written(value)


def outcome_of(finding: Finding) -> str:
    target = finding._found.target
    return f"Mean {finding.outcome}" if target and target.kind == "mean" else str(finding.outcome)
