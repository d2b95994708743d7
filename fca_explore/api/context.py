"""The public context class."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
lazy from scipy.sparse import csr_array

from fca_explore.algorithms import aoc, apposition, null_models, structure
from fca_explore.algorithms.catalogue import ALGORITHMS
from fca_explore.algorithms.closure_systems import of_context
from fca_explore.algorithms.comparison import comparisons
from fca_explore.algorithms.factors import factorise
from fca_explore.algorithms.found import Found
from fca_explore.algorithms.lattice_data import LatticeData, Subcontext
from fca_explore.algorithms.limits import concept_limit, size_limit
from fca_explore.algorithms.next_closure import named_attempts
from fca_explore.api.factors import Factors
from fca_explore.api.findings import Findings
from fca_explore.api.lattice import Lattice
from fca_explore.api.poset import Poset
from fca_explore.api.rules import Rules
from fca_explore.api.scales import checked_scales
from fca_explore.api.titanic_result import TitanicResult
from fca_explore.core.conditions import callers_variables
from fca_explore.core.errors import LimitError
from fca_explore.core.names import Attributes, Names, OneOrMore, unknown
from fca_explore.core.threshold import Threshold, fraction, support
from fca_explore.core.traces import Attempt
from fca_explore.core.weights import no_weighted_meaning
from fca_explore.formats import preview, reading, writing
from fca_explore.formats.source import Parts, ReadOptions
from fca_explore.rules.canonical import canonical_basis
from fca_explore.rules.direct import direct_basis
from fca_explore.rules.implications import counted, locate_pairs, name_pairs
from fca_explore.rules.sources import ContextSource
from fca_explore.scaling import contexts
from fca_explore.scaling.context_data import ContextData
from fca_explore.scaling.evaluation import selected
from fca_explore.scaling.renaming import renamed
from fca_explore.scaling.scales import Scales


class Context:
    """A formal context: objects, attributes, and which object has which attribute.

    Args:
        matrix: Booleans or 0/1 with one row per object, dense or scipy.sparse.
        objects: The row names; by default their numbers. Names become text, and a repeat of
            ``a`` becomes ``a (2)``.
        attributes: The column names, likewise.

    >>> fca.Context([[1, 1], [1, 0]], ["duck", "hen"], ["bird", "swims"])
    <Context: 2 objects, 2 attributes, 3 crosses>
    """

    def __init__(
        self,
        matrix: Any,
        objects: Iterable[Any] | None = None,
        attributes: Iterable[Any] | None = None,
    ) -> None:
        self._data = contexts.from_matrix(matrix, objects, attributes)

    @classmethod
    def _of(cls, data: ContextData) -> Self:
        context = cls.__new__(cls)
        context._data = data
        return context

    def _like(self, data: ContextData) -> Context:
        return self if data is self._data else self._of(data)

    @classmethod
    def from_dataframe(
        cls,
        frame: Any,
        scales: Any = None,
        *,
        objects: str | bool | None = None,
        items: str | None = None,
        weights: str | None = None,
        missing: Any = None,
        kind: str | None = None,
    ) -> Self:
        """Scale a many-valued table: a pandas or polars DataFrame, or an Arrow table.

        Args:
            frame: One row per object.
            scales: A scale for all columns, or a dict with one for some, or another context's
                ``scales``. By default a yes/no column is one attribute, words and a few whole
                numbers are nominal, and other numbers and dates are cut into about four bins.
            objects: The column that names the objects, or False for none. By
                default a ``name`` or ``id`` column does, or else the index.
            items: For order lines, the column of the items that each object has.
            weights: The column that says how much each row counts.
            missing: Values that mean no answer, or a dict of them by column.
            kind: ``"table"`` makes each row an object, even where they look like order lines.

        >>> import pandas as pd
        >>> table = pd.DataFrame({"name": ["duck", "cat"], "legs": [2, 4], "swims": ["yes", "no"]})
        >>> fca.Context.from_dataframe(table).intension("duck")
        ('legs: 2', 'swims')
        """
        options = ReadOptions(
            kind,
            objects,
            scales=checked_scales(scales),
            items=items,
            weights=weights,
            missing=missing,
        )
        return cls._of(reading.from_frame(frame, options))

    @classmethod
    def from_transactions(cls, baskets: Iterable[Iterable[Any]]) -> Self:
        """One object for each basket, and one attribute for each item, as they first appear.

        The baskets are read once. The keys of a dict, or the index of a Series, name them.

        >>> fca.Context.from_transactions([["tea", "milk", "tea"], [], ["milk"]])
        <Context: 3 objects, 2 attributes, 3 crosses>
        """
        return cls._of(contexts.from_baskets(baskets))

    # What it holds

    @property
    def objects(self) -> tuple[str, ...]:
        """The object names, in the input's order."""
        return self._data.objects.all

    @property
    def attributes(self) -> tuple[str, ...]:
        """The attribute names, in the input's order."""
        return self._data.attributes.all

    @property
    def columns(self) -> dict[str, tuple[str, ...]]:
        """The attributes that each column of the many-valued table was scaled to."""
        return self._data.attributes.names_by_column()

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of objects and of attributes."""
        return self._data.shape

    @property
    def n_crosses(self) -> int:
        """The number of pairs (object, attribute) in the relation."""
        return int(self._data.incidence.counts.sum())

    @property
    def attribute_counts(self) -> pd.Series:
        """For each attribute, the number of objects that have it."""
        return pd.Series(self._data.incidence.counts, self.attributes, name="count", copy=True)

    @property
    def attribute_supports(self) -> pd.Series:
        """For each attribute, its share of the objects, or of their weight."""
        data = self._data
        shares = support(data.incidence.weights(data.units), data.total)
        return pd.Series(shares, self.attributes, name="support")

    @property
    def weighted(self) -> bool:
        """Whether supports, confidences and lifts follow weights. Counts are always rows."""
        return self._data.weights is not None

    @property
    def weights(self) -> pd.Series | None:
        """Each object's weight, if it was read with ``weights=``."""
        weights = self._data.weights
        return (
            None if weights is None else pd.Series(weights, self.objects, name="weight", copy=True)
        )

    @property
    def table(self) -> pd.DataFrame | None:
        """A copy of the many-valued table, where there is one."""
        return None if self._data.table is None else self._data.table.copy(deep=False)

    @property
    def scales(self) -> Scales | None:
        """How each column of the table was scaled, where there is a table."""
        scales = self._data.scales
        return None if scales is None else scales.restrict(self.attributes, self._data.table)

    @property
    def notes(self) -> tuple[str, ...]:
        """What reading, scaling and selecting decided, and what they left out."""
        return self._data.notes + self._data.remarks.notes

    # The derivation operators

    def extension(self, attributes: OneOrMore) -> tuple[str, ...]:
        """The objects that have all of ``attributes``.

        >>> ctx = fca.Context([[1, 1], [1, 0]], ["duck", "hen"], ["bird", "swims"])
        >>> ctx.extension(["bird", "swims"])
        ('duck',)
        """
        return self._data.objects.at(self._data.extent(attributes))

    def intension(self, objects: OneOrMore) -> tuple[str, ...]:
        """The attributes that all of ``objects`` share."""
        data = self._data
        return data.attributes.at(data.incidence.intent(data.objects.locate(objects)))

    def closure(self, attributes: OneOrMore) -> tuple[str, ...]:
        """All attributes that the objects with ``attributes`` share."""
        data = self._data
        return data.attributes.at(data.incidence.intent(data.extent(attributes)))

    def support(self, attributes: OneOrMore) -> float:
        """The share of the objects, or of their weight, with all of ``attributes``; 1 of none."""
        return self._data.support(self._data.extent(attributes))

    # What stands out

    def findings(
        self, target: str | None = None, k: int = 10, depth: int = 3, minsupp: float | None = None
    ) -> Findings:
        """A few groups of rows that together say the most about a target, and are not chance.

        Args:
            target: A yes/no column, an attribute or a condition, for its rate; a numeric column,
                for its mean; or a column of several values. None gives an overview: the groups
                that say the most about all other columns.
            k: The most findings. There are fewer if no more stand out.
            depth: The most conditions in one finding.
            minsupp: The least share of the rows in a finding. It always has five rows.

        >>> fca.datasets.load("titanic").findings("Survived")[0].condition
        "Sex == 'female'"
        """
        found = Found.of(self._data, target, k, depth, minsupp, callers_variables())
        return Findings(found, self._like)

    def compare(self, condition: str, against: str | None = None) -> pd.DataFrame:
        """The attributes that are over- and under-represented in a group, in that order.

        ``inside`` and ``outside`` are shares among those who answered, and ``overall`` is that of
        both sides together. ``p_value`` is corrected for the number of attributes, and ``count``
        has the rows inside with the attribute.

        Args:
            condition: The group: a condition, an attribute or a yes/no column.
            against: The group to compare with; by default the rows that fail the condition.

        >>> fca.datasets.load("titanic").compare("Survived").index[0]
        'Sex: female'
        """
        return comparisons(self._data, [condition], against, callers_variables())[0]

    # Lattices and rules

    def lattice(
        self,
        minsupp: float | None = None,
        *,
        mincount: int | None = None,
        algorithm: str = "auto",
        max_concepts: int | None = None,
    ) -> Lattice:
        """The concept lattice or, given a threshold, the iceberg of its frequent concepts.

        Args:
            minsupp: The least share of the objects, or of their weight, from 0 to 1.
            mincount: The least number of objects, instead of ``minsupp``.
            algorithm: ``"auto"``, the fastest, or ``"titanic"``, ``"next_closure"`` or
                ``"nourine_raynaud"``. All give equal lattices.
            max_concepts: Stop with a ``LimitError`` past this size. The default is 20 million,
                or as many as have 2 GiB of intents.

        >>> fca.datasets.load("mushroom").lattice(minsupp=0.55)
        <Lattice: 32 concepts at minsupp=0.55, 8,416 objects>
        """
        if algorithm not in ALGORITHMS:
            raise unknown("algorithm", algorithm, ALGORITHMS)
        threshold = Threshold.parse(minsupp, mincount)
        mined = LatticeData.mined(self._data, threshold, max_concepts, ALGORITHMS[algorithm])
        return Lattice(mined, self._like)

    def largest_iceberg(self, max_concepts: int) -> Lattice:
        """The iceberg with the lowest threshold that has at most ``max_concepts`` concepts.

        >>> fca.datasets.load("mushroom").largest_iceberg(7).mincount
        6825
        """
        return Lattice(LatticeData.largest(self._data, concept_limit(0, max_concepts)), self._like)

    def canonical_basis(
        self, *, max_rules: int | None = None, max_concepts: int | None = None
    ) -> Rules:
        """The Duquenne-Guigues basis: the fewest implications from which all valid ones follow.

        It is computed from the whole lattice. For the frequent part alone, use
        ``ctx.lattice(minsupp=...).canonical_basis()``.

        >>> fca.Context([[1, 0]], attributes="ab").canonical_basis()
        <Rules: 1 rule>
        {} -> {a}  (support 100.00%, confidence 100.00%)
        """
        whole = LatticeData.mined(self._data, Threshold(), max_concepts)
        table = canonical_basis(whole.concepts, whole.total, max_rules)
        return Rules(table, ContextSource(self._data))

    def direct_basis(self, *, max_rules: int | None = None) -> Rules:
        """The implications with proper premises. Applying each once gives any closure.

        Past ``max_rules`` single conclusions, by default a million, it raises a ``LimitError``.

        >>> print(*fca.Context([[1, 1, 0], [0, 1, 1], [0, 0, 0]], attributes="abc").direct_basis())
        {a} -> {b} {c} -> {b}
        """
        return Rules(direct_basis(self._data, max_rules), ContextSource(self._data))

    def check(self, rules: Iterable[Any]) -> Rules:
        """Any rules, or pairs (premise, conclusion), with their measures in this context.

        >>> ctx = fca.Context([[1, 1], [1, 0]], ["duck", "hen"], ["bird", "swims"])
        >>> [rule.confidence for rule in ctx.check([("swims", "bird"), ("bird", "swims")])]
        [1.0, 0.5]
        """
        sides = locate_pairs(name_pairs(rules), self._data.attributes)
        return Rules(counted(*sides, self._data), ContextSource(self._data))

    def titanic(
        self, minsupp: float | None = None, *, mincount: int | None = None
    ) -> TitanicResult:
        """TITANIC as the paper runs it, with its keys, passes and ``trace``.

        A set's weight is its count. With ``minsupp``, weighted rows count as repeated ones.

        >>> ctx = fca.datasets.load("ten_mushrooms")
        >>> ctx.project(ctx.attributes[:5]).titanic()
        <TITANIC: 12 closed sets, 14 keys, 19 sets weighed in 3 passes>
        """
        return TitanicResult(of_context(self._data, Threshold.parse(minsupp, mincount)), self._of)

    def next_closure_trace(
        self, minsupp: float | None = None, *, mincount: int | None = None
    ) -> Iterator[Attempt]:
        """Next-Closure's attempts, lazily. The accepted closures are the intents in lectic order.

        >>> ctx = fca.Context([[1, 1], [1, 0], [0, 0]], attributes="ab")
        >>> [(step.attribute, step.closure, step.accepted) for step in ctx.next_closure_trace()]
        [(None, (), True), ('b', ('a', 'b'), False), ('a', ('a',), True), ('b', ('a', 'b'), True)]
        """
        return named_attempts(self._data, Threshold.parse(minsupp, mincount))

    # Other contexts

    def subcontext(
        self, objects: OneOrMore | None = None, attributes: OneOrMore | None = None
    ) -> Self:
        """Only these objects, and these attributes or columns, in the context's order.

        >>> fca.datasets.load("mushroom").subcontext(attributes=["class", "bruises"]).shape
        (8416, 4)
        """
        data = self._data
        rows = None if objects is None else data.objects.locate(objects)
        kept = None if attributes is None else data.attributes.locate_with_columns(attributes)
        return self._of(data.take(rows, kept))

    def project(self, attributes: OneOrMore) -> Self:
        """The subcontext of these attributes or columns."""
        return self.subcontext(attributes=attributes)

    def select(
        self,
        where: str | None = None,
        *,
        objects: OneOrMore | None = None,
        having: OneOrMore | None = None,
    ) -> Self:
        """The subcontext of the objects that meet every criterion; see ``Lattice.select``."""
        chosen, remarks = selected(self._data, where, objects, having, callers_variables())
        return self._of(Subcontext(self._data, chosen, None, remarks).taken)

    def rescale(self, scales: Any) -> Self:
        """This context with other scales for some columns. All other attributes stay.

        >>> fca.datasets.load("zoo").rescale({"hair": "dichotomic"}).columns["hair"]
        ('hair: yes', 'hair: no')
        """
        return self._of(contexts.rescaled(self._data, checked_scales(scales)))

    def rename(self, names: Mapping[Any, Any]) -> Self:
        """This context with other names for some columns or attributes.

        A column's attributes follow it, and so do the table, the scales and conditions.

        >>> fca.datasets.load("titanic").rename({"Sex": "sex"}).columns["sex"]
        ('sex: female', 'sex: male')
        """
        return self._of(renamed(self._data, names))

    def unweighted(self) -> Self:
        """This context with every row counting alike."""
        return self._of(self._data.unweighted())

    def dual(self) -> Self:
        """Objects and attributes exchanged. Its lattice is this one's, upside down."""
        if self.weighted:
            raise no_weighted_meaning("The dual, whose objects are attributes,")
        crosses = self._data.incidence.transposed
        return self._of(ContextData(crosses, Names(self.attributes), Attributes(self.objects)))

    def appose(self, other: Context) -> Self:
        """The two tables side by side, with objects matched by name.

        An attribute that both have, with the same crosses, appears once.

        >>> birds = fca.Context([[1], [0]], ["duck", "cat"], ["bird"])
        >>> birds.appose(fca.Context([[1], [0]], ["cat", "duck"], ["purrs"])).intension("cat")
        ('purrs',)
        """
        return self._of(apposition.appose(self._data, other._data))

    def subpose(self, other: Context) -> Self:
        """The other table below this one, with attributes matched by name.

        Every row stays an object of its own; a second ``duck`` becomes ``duck (2)``.
        """
        return self._of(apposition.subpose(self._data, other._data))

    # Structure

    def clarify(self, *, objects: bool = True, attributes: bool = True) -> Self:
        """Only the first of objects with equal rows, and of attributes with equal columns.

        The lattice keeps its shape. Supports change, unless ``objects=False`` or there are
        weights: then a row gets the weight of all that it stands for.

        >>> fca.datasets.load("mushroom").clarify(attributes=False).shape
        (8124, 119)
        """
        return self._of(structure.clarify(self._data, objects, attributes))

    def reduce(self, *, objects: bool = True, attributes: bool = True) -> Self:
        """The smallest subcontext whose lattice has the same shape: clarified, and irreducible.

        >>> ctx = fca.Context([[1, 0], [0, 1], [0, 0]], ["hen", "carp", "cat"], ["flies", "swims"])
        >>> ctx.reduce().objects
        ('hen', 'carp')
        """
        return self._of(structure.reduce(self._data, objects, attributes))

    @property
    def irreducible_objects(self) -> tuple[str, ...]:
        """The objects whose row is not the intersection of rows that properly contain it."""
        return self._data.objects.at(np.flatnonzero(structure.irreducible(self._data.incidence)))

    @property
    def irreducible_attributes(self) -> tuple[str, ...]:
        """The attributes whose column is not the intersection of larger columns."""
        found = structure.irreducible(self._data.incidence.transposed)
        return self._data.attributes.at(np.flatnonzero(found))

    def arrow_relations(self) -> pd.DataFrame:
        """The cross table with ``×`` for a cross, and ``↙``, ``↗`` or both (``↕``) in the gaps.

        g ↙ m: g lacks m, but every object whose row properly contains g's has it.
        g ↗ m: g lacks m, but has every attribute whose column properly contains m's.

        >>> fca.Context([[0, 0], [1, 0]], ["g", "h"], ["m", "n"]).arrow_relations()
           m  n
        g  ↕
        h  ×  ↕
        """
        return structure.arrow_table(self._data)

    def aoc_poset(self) -> Poset:
        """The object concepts and the attribute concepts, with no lattice computed.

        >>> fca.datasets.load("living_beings").aoc_poset()
        <Poset: 15 concepts, 8 objects>
        """
        return Poset(aoc.poset_of(self._data, aoc.aoc_intents(self._data.incidence)))

    def factors(self, coverage: float = 1.0, *, k: int | None = None) -> Factors:
        """Few concepts that cover this share of the crosses, by GreConD; at most ``k`` of them.

        >>> fca.datasets.load("mushroom").factors(coverage=0.5)
        <Factors: 8 concepts, covering 51% of the crosses>
        """
        if self.weighted:
            raise no_weighted_meaning("Covering crosses with factors")
        most = None if k is None else size_limit("k", k, 1, 1)
        found = factorise(self._data.incidence, fraction(coverage, "coverage"), most)
        return Factors(self._data, found, self._like)

    def shuffled(self, seed: int = 0) -> Self:
        """A random cross table in which every row and every column keeps its number of crosses."""
        if self.weighted:
            raise no_weighted_meaning("Shuffling, which keeps counts and not supports,")
        data = self._data
        crosses = null_models.shuffled(data.incidence, seed)
        return self._of(ContextData(crosses, data.objects, Attributes(self.attributes)))

    # Export

    def to_dataframe(self) -> pd.DataFrame:
        """The boolean cross table, of at most 500 million cells."""
        if (n_cells := self.shape[0] * self.shape[1]) > writing.MAX_CELLS:
            raise LimitError(
                f"This cross table has {n_cells:,} cells, and the limit is {writing.MAX_CELLS:,}. "
                "Use to_sparse(), or take a subcontext first."
            )
        labels = pd.Index(self.objects), pd.Index(self.attributes)
        return pd.DataFrame(self._data.incidence.to_dense(), *labels)

    def to_sparse(self) -> csr_array:
        """The cross table as a scipy CSR array."""
        return self._data.incidence.to_sparse().copy()

    def write(
        self, path: str | os.PathLike[str], format: str | None = None, *, names: bool = True
    ) -> None:
        """Write the cross table, or refuse if it would not read back the same.

        Args:
            path: Ends in .cxt, .cex, .csv, .tsv, .dat (FIMI), .json, .xlsx or .tex.
            format: One of those, for a path that ends otherwise.
            names: False writes numbers from 0 for all names, as FIMI needs; in a .cxt file,
                ``g0`` and ``m0`` and so on.
        """
        if self.weighted:
            raise ValueError(
                "These formats hold no weights. Keep them with ctx.lattice(...).save(path), "
                "or write the crosses alone with ctx.unweighted().write(path)."
            )
        parts = Parts(self._data.incidence, self.objects, self.attributes)
        writing.write(parts, path, format, names)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Context)
            and self._data.incidence == other._data.incidence
            and (self.attributes, self.objects) == (other.attributes, other.objects)
            and np.array_equal(np.asarray(self._data.units), np.asarray(other._data.units))
        )

    def __hash__(self) -> int:
        return hash((self.shape, self.n_crosses))

    def __repr__(self) -> str:
        return f"<Context: {self._data}>"

    def _repr_html_(self) -> str:
        return preview.cross_table(self._data)


def random_context(
    objects: int | Iterable[Any], attributes: int | Iterable[Any], density: float, seed: int = 0
) -> Context:
    """Each cell is a cross with the chance ``density``. Give each side's size, or its names.

    >>> fca.random_context(100, ["a", "b", "c"], 0.5).shape
    (100, 3)
    """
    rows, columns = map(null_models.names, (objects, attributes))
    crosses = null_models.independent(
        len(rows), len(columns), float(fraction(density, "density")), seed
    )
    return Context._of(ContextData(crosses, Names(rows), Attributes(columns)))
