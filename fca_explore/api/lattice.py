"""The public lattice class."""

import os
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd
from numpy import ndarray
lazy import networkx as nx

from fca_explore.algorithms import laws, projection, selection, structure
from fca_explore.algorithms.apposition import appose, higher_threshold
from fca_explore.algorithms.inversion import rows_behind
from fca_explore.algorithms.itemsets import count_itemsets, list_itemsets, set_table
from fca_explore.algorithms.lattice_data import LatticeData, Restricted
from fca_explore.algorithms.limits import concept_limit, size_limit
from fca_explore.algorithms.stability import bounds_of, most_stable
from fca_explore.algorithms.subsets import PosetData
from fca_explore.algorithms.targets import Target, measure
from fca_explore.api.concept import Concept
from fca_explore.api.concept_sequence import ConceptSequence
from fca_explore.api.diagram import Diagram
from fca_explore.api.indexing import concept_index, concept_indices
from fca_explore.api.poset import Named, Poset
from fca_explore.api.rules import Rules
from fca_explore.api.style import Style, draw_options
from fca_explore.core.arrays import read_only
from fca_explore.core.conditions import callers_variables
from fca_explore.core.names import Names, OneOrMore, unknown
from fca_explore.core.threshold import Threshold
from fca_explore.core.wording import percent, plural
from fca_explore.diagram.views.line import line_diagram
from fca_explore.diagram.views.neighbourhood import neighbourhood_diagram
from fca_explore.diagram.views.nested import Layer, nested_diagram
from fca_explore.diagram.views.options import DrawOptions
from fca_explore.diagram.views.shown import Shown
from fca_explore.formats import graphml, lattice_file, spreadsheet
from fca_explore.formats.catalogue import READERS, WRITERS
from fca_explore.rules.association import association_rules
from fca_explore.rules.canonical import canonical_basis
from fca_explore.rules.luxenburger import luxenburger_basis
from fca_explore.rules.sources import LatticeSource
from fca_explore.scaling.context_data import ContextData
from fca_explore.scaling.evaluation import selected

if TYPE_CHECKING:  # a lattice is handed the way to make a Context, and never imports the class
    from fca_explore.api.context import Context

type MakeContext = Callable[[ContextData], "Context"]

_SHOWN_WHOLE, _SHOWN_TOP = 100, 40


class Lattice(ConceptSequence):
    """The concepts of a context, or the frequent ones (an iceberg), with their order.

    It is an immutable sequence of ``Concept``: the top first, and each after its parents.

    >>> lat = fca.Context([[1, 1, 0], [1, 0, 1]], attributes="abc").lattice()
    >>> lat.intents
    [('a',), ('a', 'b'), ('a', 'c'), ('a', 'b', 'c')]
    """

    def __init__(
        self, data: LatticeData, make_context: MakeContext, origin: Lattice | None = None
    ) -> None:
        """Users get lattices from ``Context.lattice``."""
        self._data, self._make_context, self._origin = data, make_context, origin

    # What it holds

    @cached_property
    def context(self) -> "Context | None":  # noqa: UP037
        """The context behind the lattice; None for a lattice without objects."""
        data = self._data.context
        return None if data is None else self._make_context(data)

    @property
    def attributes(self) -> tuple[str, ...]:
        """The attribute names, in the input's order."""
        return self._data.attributes.all

    @property
    def columns(self) -> dict[str, tuple[str, ...]]:
        """The attributes that each column of the many-valued table was scaled to."""
        return self._data.attributes.names_by_column()

    @property
    def n_objects(self) -> int:
        """The number of objects that supports refer to."""
        return self._data.n_objects

    @property
    def mincount(self) -> int:
        """The least count that is frequent; 0 for a whole lattice.

        With weights and a ``minsupp``, it is the least count of any concept here.
        """
        return self._data.mincount

    @property
    def minsupp(self) -> float:
        """The threshold as a support. With weights and a ``mincount``, the least one here."""
        return self._data.minsupp

    @property
    def complete(self) -> bool:
        """Whether the threshold is so low that every concept with an object is here."""
        return self._data.least <= 1

    @property
    def weighted(self) -> bool:
        """Whether supports, confidences and lifts follow weights. Counts are always rows."""
        return self._data.weighted

    @property
    def attribute_counts(self) -> pd.Series:
        """For each frequent attribute, the number of objects that have it."""
        return self._by_attribute(self.counts, "count")

    @property
    def attribute_supports(self) -> pd.Series:
        """For each frequent attribute, its support."""
        return self._by_attribute(self.supports, "support")

    def _by_attribute(self, of_concepts: ndarray, name: str) -> pd.Series:
        found = self._data.concepts.attribute_concepts
        frequent = np.flatnonzero(found >= 0)
        return pd.Series(
            of_concepts[found[frequent]], self._data.attributes.at(frequent), name=name
        )

    # Its concepts

    @property
    def top(self) -> Concept:
        """The concept of all objects."""
        return self.concept(())

    @property
    def bottom(self) -> Concept | None:
        """The concept below all others; None for an iceberg that has several lowest ones."""
        return self[-1] if self._data.concepts.has_bottom else None

    def object_concept(self, name: str) -> Concept:
        """The least concept that has this object; a diagram writes the object's name there.

        >>> lat = fca.Context([[1, 1], [1, 0]], ["duck", "hen"], ["bird", "swims"]).lattice()
        >>> lat.object_concept("hen").extent, lat.attribute_concept("swims").extent
        (('duck', 'hen'), ('duck',))
        """
        context = self._data.need_context("object concepts")
        return self[self._data.closure(context.incidence.intent(context.objects.locate(str(name))))]

    def attribute_concept(self, name: str) -> Concept:
        """The greatest concept that has this attribute; a diagram writes its name there."""
        return self.concept(str(name))

    def support(self, attributes: OneOrMore) -> float:
        """The support of a frequent set of attributes, from the concepts alone."""
        return self.concept(attributes).support

    def meet(self, *concepts: Concept) -> Concept:
        """The greatest common subconcept. In an iceberg it may be infrequent, which is an error."""
        return self[self._data.meet([*map(self.index, concepts)])]

    def join(self, concept: Concept, *others: Concept) -> Concept:
        """The least common superconcept."""
        return self[self._data.join([*map(self.index, (concept, *others))])]

    @property
    def meet_irreducibles(self) -> tuple[Concept, ...]:
        """The concepts with exactly one upper neighbour. Every concept is a meet of them."""
        return self._at(np.flatnonzero(np.diff(self._data.parents.indptr) == 1))

    @property
    def join_irreducibles(self) -> tuple[Concept, ...]:
        """The concepts with exactly one lower neighbour in the whole lattice, frequent or not."""
        return self._at(structure.join_irreducibles(self._data))

    def stability(self, log: bool = False) -> pd.DataFrame:
        """For each concept, the share of its extent's subsets that have the same intent.

        ``lower`` and ``upper`` are bounds. Where they meet to within 1e-9, ``exact`` is true and
        ``stability`` has the value; elsewhere it is NaN.

        Args:
            log: Give -log2(1 - stability) instead. It still tells concepts apart on large data,
                where nearly every stability rounds to 1.

        >>> fca.Context([[1, 0], [1, 0], [1, 1]], attributes="ab").lattice().stability()
           intent  count  stability  lower  upper  exact
        0    (a,)      3       0.75   0.75   0.75   True
        1  (a, b)      1       1.00   1.00   1.00   True
        """
        lower, upper, exact = bounds_of(self._data, log)
        table = self.to_dataframe().drop(columns="support")
        value = np.where(exact, upper, np.nan)
        return table.assign(stability=value, lower=lower, upper=upper, exact=exact)

    def most_stable(self, k: int = 10) -> Poset:
        """The ``k`` concepts with the greatest ``stability``, going by its lower bound.

        A concept without objects is stable for nothing, and is left out.
        """
        best = most_stable(self._data, size_limit("k", k, 10, 1))
        return Poset(PosetData.within(self._data, best))

    def properties(self) -> dict[str, Any]:
        """Its ``height`` in edges, its ``width``, and whether each of five laws holds.

        ``witnesses`` has concepts that break each law that fails:

        - ``distributive``: (a, b, c) with ``a & (b | c) != (a & b) | (a & c)``;
        - ``modular``: (a, b, c) with ``a < c`` and ``a | (b & c) != (a | b) & c``;
        - ``semidistributive``: (a, b, c) with ``a & b == a & c != a & (b | c)``, or dually;
        - ``atomistic``: a concept that is no join of atoms;
        - ``complemented``: a concept without a complement.

        An iceberg with several lowest concepts is no lattice. Its laws are None, with a ``note``.

        >>> found = fca.datasets.load("planets").lattice().properties()
        >>> found["height"], found["width"], found["modular"]
        (4, 5, False)
        """
        return laws.properties(self._data, self.bottom is not None, self.__getitem__)

    def measure(self, target: str) -> ndarray:
        """Each concept's rate of a yes/no column, attribute or condition, or mean of a column.

        Rows whose target is missing are left out, and a concept with no others has NaN.

        >>> lat = fca.datasets.load("titanic").project("Sex").lattice(mincount=1)
        >>> lat.measure("Survived").round(2).tolist()
        [0.38, 0.19, 0.74]
        """
        context = self._data.need_context("rows to measure")
        return measure(self._data, Target.parse(target, context, callers_variables()))

    # Icebergs, projection and selection

    def iceberg(self, minsupp: float | None = None, *, mincount: int | None = None) -> Lattice:
        """The concepts that are frequent at a threshold no lower than this lattice's.

        >>> len(fca.datasets.load("mushroom").lattice(minsupp=0.55).iceberg(minsupp=0.7))
        12
        """
        return Lattice(self._data.iceberg(Threshold.parse(minsupp, mincount)), self._make_context)

    def largest_iceberg(self, max_concepts: int) -> Lattice:
        """The iceberg with the lowest threshold that has at most ``max_concepts`` concepts."""
        size = concept_limit(0, max_concepts)
        if len(self) <= size:
            return self
        return Lattice(self._data.iceberg(self._data.threshold_for(size)), self._make_context)

    def subset(self, concepts: Iterable[Named]) -> Poset:
        """Some of the concepts, in the lattice's order, with every cover relation among them.

        Args:
            concepts: Each as itself, by attributes or by index; or a boolean for each concept.

        >>> lat = fca.datasets.load("mushroom").lattice(minsupp=0.55)
        >>> lat.subset(lat.supports < 0.6).draw()
        <Diagram: 13 concepts>
        """
        return Poset(PosetData.within(self._data, concept_indices(self, concepts)))

    def project(self, attributes: OneOrMore, method: str = "auto") -> Lattice:
        """The lattice of the context restricted to some attributes or whole columns.

        Args:
            attributes: Names of attributes or of columns.
            method: ``"dfs"``, ``"bfs"``, ``"lbs"`` or ``"bus"``, the paper's traversals;
                ``"hash"`` or ``"auto"``, one pass over the intents; or ``"ctx"``, which mines the
                restricted context. All give equal lattices.

        >>> lat = fca.datasets.load("mushroom").lattice(minsupp=0.55)
        >>> lat.project(["veil color", "ring number: one"]).counts.tolist()
        [8416, 8216, 7768, 7568]
        """
        kept = self._data.attributes.locate_with_columns(attributes)
        return Lattice(projection.project(self._data, kept, method), self._make_context, self)

    def select(
        self,
        where: str | None = None,
        *,
        objects: OneOrMore | None = None,
        having: OneOrMore | None = None,
        minsupp: float | None = None,
        mincount: int | None = None,
        method: str = "auto",
    ) -> Lattice:
        """The lattice of the objects that meet every given criterion.

        The result equals mining those objects afresh. Supports then refer to them.

        Args:
            where: A condition on the table's columns, or on attributes. A row for which it is
                unknown, since a cell is missing, is left out; ``context.notes`` counts them.
            objects: Names of objects.
            having: Attributes that the objects must all have.
            minsupp: A new threshold; by default this lattice's ``minsupp`` or ``mincount``.
            mincount: A new threshold, as a count.
            method: ``"lattice"`` works on the concepts at hand, and refuses where that is not
                exact; ``"ctx"`` mines; ``"auto"`` is the faster of the exact ones.

        >>> lat = fca.datasets.load("mushroom").lattice(minsupp=0.55)
        >>> lat.select("habitat == 'woods'")
        <Lattice: 42 concepts at minsupp=0.55, 3,160 objects>
        """
        if method not in selection.METHODS:
            raise unknown("selection method", method, selection.METHODS)
        data, given = self._data, minsupp is not None or mincount is not None
        threshold = Threshold.parse(minsupp, mincount) if given else data.threshold
        if data.source is None and not where and objects is None and method != "ctx":
            held = data.attributes.locate(() if having is None else having)
            found = selection.select_having(data, held, threshold)
        else:
            context = data.need_context("rows to select from, other than by having=")
            chosen, remarks = selected(context, where, objects, having, callers_variables())
            found = selection.select(data, chosen, remarks, threshold, method)
        return Lattice(found, self._make_context, self)

    def appose(self, other: Lattice) -> Lattice:
        """The join: the lattice of both lattices' attributes, over the same objects.

        Objects are matched by name, and the larger of the two thresholds applies.

        >>> lat = fca.datasets.load("ten_mushrooms").lattice()
        >>> lat.project(lat.attributes[:4]).appose(lat.project(lat.attributes[4:])) == lat
        True
        """
        if not isinstance(other, Lattice):
            raise ValueError(f"A lattice is apposed with a lattice, not {other!r}.")
        sides = self._data, other._data
        context = appose(*(side.need_context("objects to match") for side in sides))
        threshold = higher_threshold(self._data.threshold, other._data.threshold, context)
        return Lattice(LatticeData.mined(context, threshold), self._make_context)

    @property
    def origin(self) -> Lattice | None:
        """The lattice that this one is a projection or selection of, or None."""
        return self._origin

    @property
    def classes(self) -> ndarray | None:
        """For each concept of ``origin``, the index of its class here; -1 if it dropped out."""
        data = self._data
        return read_only(data.correspondence[0]) if isinstance(data, Restricted) else None

    @property
    def representatives(self) -> ndarray | None:
        """For each concept here, the index of its representative in ``origin``; -1 if it is new.

        That is the greatest member of the class for a projection, and the least for a selection.
        Where an iceberg lacks the least member, the one with the fewest objects stands in.
        """
        data = self._data
        return read_only(data.correspondence[1]) if isinstance(data, Restricted) else None

    @property
    def visited(self) -> ndarray | None:
        """After ``dfs``, ``bfs``, ``lbs`` or ``bus``: the origin's concepts, as handled."""
        visited = self._data.visited if isinstance(self._data, projection.Projection) else None
        return None if visited is None else read_only(visited)

    # Rules and itemsets

    def luxenburger_basis(self, minconf: float = 0) -> Rules:
        """The rules from each concept to its lower neighbours, with at least ``minconf``.

        These are the arrows of ``draw(minconf=...)``, in the order of ``edges``.

        >>> len(fca.datasets.load("mushroom").lattice(minsupp=0.55).luxenburger_basis(0.95))
        19
        """
        table = luxenburger_basis(self._data.concepts, self._data.edges, minconf, self._data.total)
        return Rules(table, LatticeSource(self._data), self)

    def canonical_basis(self, *, max_rules: int | None = None) -> Rules:
        """The Duquenne-Guigues basis; for an iceberg, its implications with a frequent premise.

        The greatest support comes first, and then the shortest premise.

        >>> print(fca.datasets.load("mushroom").lattice(minsupp=0.85).canonical_basis()[0])
        {} -> {veil type: partial}
        """
        table = canonical_basis(self._data.concepts, self._data.total, max_rules)
        return Rules(table, LatticeSource(self._data), self)

    def rules(
        self,
        minconf: float = 0.9,
        *,
        conclusion: OneOrMore | None = None,
        premise: OneOrMore | None = None,
        maxconf: float | None = None,
        empty_premises: bool = False,
        max_size: int | None = None,
        max_conclusion: int | None = None,
        max_itemsets: int | None = None,
        max_rules: int | None = None,
    ) -> Rules:
        """The frequent association rules with at least ``minconf``, or those about some names.

        In a whole lattice every itemset is frequent; ``iceberg(mincount=1)`` first leaves out
        the rules that no object supports.

        Args:
            minconf: The least confidence, from 0 to 1.
            conclusion: The whole conclusion, as one name or several. A column's name stands for
                any one of its attributes. Rules with other conclusions are never made.
            premise: Names that the premise must all have, beside any others.
            maxconf: The greatest confidence. Any value below 1 leaves out the exact rules.
            empty_premises: Whether to give rules such as ``{} -> {a}`` too.
            max_size: The most attributes in a rule, on both sides together.
            max_conclusion: The most attributes in a conclusion.
            max_itemsets: Stop with a ``LimitError`` past this many frequent itemsets.
            max_rules: Likewise for rules. The default is 50 million.

        >>> lat = fca.datasets.load("mushroom").lattice(minsupp=0.85)
        >>> len(lat.rules(minconf=0.95)), len(lat.rules(minconf=0.95, conclusion="veil color"))
        (31, 7)
        """
        table = association_rules(
            self._data,
            minconf,
            maxconf=maxconf,
            premise=premise,
            conclusion=conclusion,
            empty_premises=empty_premises,
            max_size=max_size,
            max_conclusion=max_conclusion,
            max_itemsets=max_itemsets,
            max_rules=max_rules,
        )
        return Rules(table, LatticeSource(self._data), self)

    def itemsets(
        self, *, max_size: int | None = None, max_itemsets: int | None = None
    ) -> pd.DataFrame:
        """The frequent itemsets, the empty one included, smallest first.

        The columns are ``itemset``, ``count``, ``support``, and ``concept``, the index of the
        closure. Past ``max_itemsets``, by default 20 million, this raises a ``LimitError``.

        >>> len(fca.datasets.load("mushroom").lattice(minsupp=0.55).itemsets())
        116
        """
        listing = list_itemsets(
            self._data.concepts, self._data.parents, False, max_size, max_itemsets
        )
        return set_table(self._data, "itemset", listing.rows, listing.closures)

    def keys(self, *, max_size: int | None = None, max_itemsets: int | None = None) -> pd.DataFrame:
        """The frequent key sets (minimal generators), like ``itemsets``, each with its ``closure``.

        >>> lat = fca.Context([[1, 1], [0, 0]], attributes="ab").lattice()
        >>> lat.keys()
            key  count  support  concept closure
        0    ()      2      1.0        0      ()
        1  (a,)      1      0.5        1  (a, b)
        2  (b,)      1      0.5        1  (a, b)
        """
        listing = list_itemsets(
            self._data.concepts, self._data.parents, True, max_size, max_itemsets
        )
        table = set_table(self._data, "key", listing.rows, listing.closures)
        table["closure"] = np.fromiter(self.intents, object, len(self))[table["concept"]]
        return table

    def maximal_itemsets(self) -> pd.DataFrame:
        """The frequent itemsets that have no frequent superset, like ``itemsets``."""
        lowest = np.flatnonzero(np.bincount(self._data.edges[:, 0], minlength=len(self)) == 0)
        return set_table(self._data, "itemset", self._data.concepts.intents[lowest], lowest)

    def count_itemsets(self) -> int:
        """The number of frequent itemsets, the empty one included, without listing them.

        >>> lat = fca.Context([[1] * 40, [1] * 40, [0] * 40]).lattice(mincount=2)
        >>> lat.count_itemsets() == 2**40
        True
        """
        return count_itemsets(self._data.concepts, self._data.parents)

    # Pictures

    def draw(self, minconf: float | None = None, **style: Unpack[Style]) -> Diagram:
        """The line diagram, with reduced labelling, of up to ``Diagram.MAX_CONCEPTS`` concepts.

        Args:
            minconf: Draw the Luxenburger basis at this confidence as arrows.

        Keyword Args:
            layout: ``"layered"``, ``"additive"``, ``"dot"``, or ``"auto"``: additive for small
                lattices where that is as tidy, and otherwise layered.
            height: ``"rank"`` for even rows, or ``"support"``.
            supports: ``"percent"`` (or True), ``"count"`` or False. By default they are shown
                when objects are not, up to 150 concepts.
            objects: Whether to name objects; by default in whole lattices of up to 120 objects.
            size: ``"support"`` makes a node's area grow with its support.
            target: A column, attribute or condition. Each node is labelled with its rate or mean,
                and coloured by how far that lies from the overall one.
            minlift: Draw only the arrows with at least this lift.
            decimals: The decimals of percentages; a confidence gets at most one. By default they
                have two digits, and more where the ends of an edge would read alike.
            color: ``"support"``; an attribute or column, which is then stated too; one colour; or a
                number, category or colour per concept, as a sequence in the lattice's order, a
                dict by concept, intent, index or key, or a function of the concept.
            palette: The colour of each category. It is also the legend.
            labels: Extra text under each node, given in the same ways as values for ``color``.
            max_names: The most lines of names in one label, "+12 more" included; 4 by default.
            key: Whether to say under the picture how to read it.
            previous: An earlier diagram, of any threshold, projection or selection. The nodes that
                survive stay near their places, and its pins carry over.
            pinned: Places for nodes, as in ``Diagram.pinned``.

        >>> lat = fca.datasets.load("mushroom").lattice(minsupp=0.55)
        >>> lat.draw(minconf=0.95, color="class: poisonous")
        <Diagram: 32 concepts, 19 arrows>
        """
        options = draw_options(self, style, callers_variables())
        return Diagram(self, line_diagram(self._data, minconf, options))

    def draw_nested(
        self,
        inner: Layer = None,
        minconf: float | None = None,
        *,
        middle: Layer = None,
        **style: Unpack[Style],
    ) -> Diagram:
        """The nested line diagram: that of the inner attributes, in each node of the others'.

        Only frequent cells are drawn. Those that are no concept are hollow, and the diagram's
        ``implications`` say why. It takes the options of ``draw``; ``height`` has no effect.

        Args:
            inner: A support, for the attributes that reach it; or attributes or columns. By
                default the most frequent attributes, as many as balance the two diagrams.
            minconf: Draw the Luxenburger basis at this confidence as arrows.
            middle: A lower support, or other attributes, for a third level between the two.

        >>> fca.datasets.load("mushroom").lattice(minsupp=0.55).draw_nested(inner=0.85)
        <Diagram: 32 concepts, 21 unrealised cells>
        """
        options = draw_options(self, style, callers_variables())
        return Diagram(self, nested_diagram(self._data, inner, middle, minconf, options))

    def draw_neighbourhood(
        self,
        concept: Concept | OneOrMore | None = None,
        minconf: float | None = None,
        *,
        limit: int = 24,
        **style: Unpack[Style],
    ) -> Diagram:
        """One concept with its parents and children, quickly in a lattice of any size.

        It takes the options of ``draw``; ``layout`` and ``height`` have no effect.

        Args:
            concept: A concept, its index, or attributes; by default the top.
            minconf: Draw the Luxenburger basis at this confidence as arrows.
            limit: The most parents, and the most children; those nearest in support are kept.

        >>> fca.datasets.load("mushroom").lattice(minsupp=0.7).draw_neighbourhood()
        <Diagram: 5 concepts>
        """
        options = draw_options(self, style, callers_variables())
        index = concept_index(self, () if concept is None else concept)
        return Diagram(self, neighbourhood_diagram(self._data, index, minconf, limit, options))

    def draw_classes(self, minconf: float | None = None, **style: Unpack[Style]) -> Diagram:
        """The diagram of ``origin``, shaded by the classes of this projection or selection.

        It takes the options of ``draw``.

        >>> lat = fca.datasets.load("mushroom").lattice(minsupp=0.7)
        >>> lat.project(["ring number", "gill spacing"]).draw_classes()
        <Diagram: 12 concepts, 4 classes>
        """
        data, origin = self._data, self._origin
        if origin is None or not isinstance(data, Restricted):
            raise ValueError(
                "Only a projection or selection has classes: "
                "use lat.project(...).draw_classes() or lat.select(...).draw_classes()."
            )
        options = draw_options(origin, style, callers_variables())
        return Diagram(origin, line_diagram(data.origin, minconf, options, data))

    def _diagram(self, view: Callable[[LatticeData, DrawOptions], Shown], style: Style) -> Diagram:
        """Any view of this lattice. Rules draw through it, since they cannot import ``Diagram``."""
        return Diagram(self, view(self._data, draw_options(self, style)))

    # Export

    def to_networkx(self) -> nx.DiGraph:
        """The line diagram as a graph on concept indices, with edges from upper to lower."""
        graph = nx.DiGraph()
        nodes = zip(self.intents, self.counts.tolist(), self.supports.tolist(), strict=True)
        graph.add_nodes_from(
            (index, {"intent": intent, "count": count, "support": support})
            for index, (intent, count, support) in enumerate(nodes)
        )
        graph.add_edges_from(zip(*self._data.edges.T.tolist(), strict=True))
        return graph

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write the concepts as ``.xlsx`` or ``.csv``, or the line diagram as ``.graphml``."""
        if Path(path).suffix.lower() == ".graphml":
            graphml.write(self.to_networkx(), path)
        else:
            spreadsheet.write(self.to_dataframe(), path, "concepts", shares=["support"])

    def to_context(self) -> "Context":  # noqa: UP037
        """The context. A whole lattice without objects rebuilds it, with numbers for names."""
        data = self._data
        if data.source is None and data.least <= 1 and not data.weighted:
            numbers = Names(range(data.n_objects))
            return self._make_context(
                ContextData(rows_behind(data.concepts), numbers, data.attributes)
            )
        whole = data.need_context("context, and only a whole, unweighted lattice determines one")
        return self.context or self._make_context(whole)

    def save(self, path: str | os.PathLike[str], objects: bool = True) -> None:
        """Write one file for ``fca.load_lattice``; ``.fca`` is the usual suffix.

        With ``objects=False`` it holds only intents, counts and the frequent attributes' names.
        That is not anonymisation: at low thresholds the rows can be rebuilt from the counts.
        """
        file = Path(path).expanduser()
        foreign = file.suffix[1:].lower() in {*READERS, *WRITERS, *Diagram.FORMATS}
        if foreign and file.is_file() and file.stat().st_size and not lattice_file.recognises(file):
            raise ValueError(
                f"A saved lattice would replace {file.name}; name it .fca. For a table use "
                "lat.write(path) or ctx.write(path), and for a picture lat.draw().save(path)."
            )
        data = self._data
        whole = objects and data.source is not None
        lattice_file.write(path, data if whole else lattice_file.without_objects(data))

    def __repr__(self) -> str:
        at = f" at {self._data.threshold}" if self.mincount else ""
        rows = f"{self._data.population}{getattr(self._data.source, 'remarks', '')}"
        return f"<Lattice: {plural(len(self), 'concept')}{at}, {rows}>"

    def _repr_html_(self) -> str:
        if len(self) <= _SHOWN_WHOLE:
            return self.draw()._repr_html_()
        top = self.largest_iceberg(_SHOWN_TOP)
        least = plural(int(top.counts.min()), "object")
        if self.weighted and not top._data.threshold.by_rows:
            least = f"{percent(top.minsupp, 2, trim=True)} of the weight"
        return (
            f"<p><b>{plural(len(self), 'concept')}</b> of {self._data.population}. "
            f"Shown: the top, {plural(len(top), 'concept')} with at least "
            f"{least}. For more, use <code>.iceberg()</code>, "
            "<code>.project()</code>, <code>.draw()</code> or <code>.draw_neighbourhood()</code>."
            f"</p>{top.draw()._repr_html_()}"
        )
