"""What a context is: objects, attributes, crosses, and the derivation operators."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.api.attributed import Attributed
from fca_explore.api.display import cross_table_html, plural
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Attributes, Names


def _incidence(matrix: Any) -> Incidence:
    sparse = hasattr(matrix, "tocsr")
    try:
        matrix = matrix.tocsr() if sparse else np.asarray(matrix)
    except ValueError as error:
        raise ValueError(
            "The rows of the matrix differ in length. "
            "For baskets of items use Context.from_transactions."
        ) from error
    if matrix.shape == (0,):
        matrix = matrix.reshape(0, 0)
    if matrix.ndim != 2:
        raise ValueError(
            f"A context needs a matrix with one row per object, not the shape {matrix.shape}. "
            "For a file use read_context."
        )
    values = matrix.data if sparse else matrix
    if values.dtype != np.bool_:
        other = values[~((values == 0) | (values == 1))]
        if other.size:
            raise ValueError(
                f"The matrix may hold only True/False or 1/0, but has {other[:1].tolist()[0]!r}. "
                "Compare it first, as in matrix > 0, or scale it with Context.from_dataframe."
            )
    if sparse:
        return Incidence.from_sparse(matrix)
    return Incidence.from_dense(matrix.astype(np.bool_, copy=False))


def _names(given: Iterable[Any] | None, size: int, kind: str) -> Any:
    names = range(size) if given is None else tuple(given)
    if len(names) != size:
        raise ValueError(f"The matrix has {plural(size, kind)}, but {len(names)} names for them.")
    return names


class CrossTable(Attributed):
    """The base of ``Context``; its other bases each add one group of methods."""

    def __init__(
        self,
        matrix: Any,
        objects: Iterable[Any] | None = None,
        attributes: Iterable[Any] | None = None,
    ) -> None:
        if isinstance(matrix, pd.DataFrame):
            objects = matrix.index if objects is None else objects
            attributes = matrix.columns if attributes is None else attributes
        self._incidence = _incidence(matrix)
        self._objects = Names(_names(objects, self._incidence.n_objects, "object"))
        self._attributes = Attributes(_names(attributes, self._incidence.n_attributes, "attribute"))
        self._table: pd.DataFrame | None = None
        self._scales: Any = None

    @classmethod
    def _of(
        cls,
        incidence: Incidence,
        objects: Names,
        attributes: Attributes,
        table: pd.DataFrame | None = None,
        scales: Any = None,
    ) -> Self:
        """From checked parts. ``table`` has one row per object, in the same order."""
        context = cls.__new__(cls)
        context._incidence, context._objects, context._attributes = incidence, objects, attributes
        context._table, context._scales = table, scales
        return context

    @property
    def objects(self) -> tuple[str, ...]:
        """The object names, in the input's order."""
        return self._objects.all

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of objects and of attributes."""
        return self._incidence.shape

    @property
    def n_crosses(self) -> int:
        """The number of pairs (object, attribute) in the relation."""
        return len(self._incidence.indices)

    @property
    def attribute_counts(self) -> pd.Series:
        """For each attribute, the number of objects that have it."""
        return pd.Series(self._incidence.counts, self.attributes, name="count", copy=True)

    def extension(self, attributes: Any) -> tuple[str, ...]:
        """The objects that have all of ``attributes``.

        >>> ctx = fca.Context([[1, 1], [1, 0]], ["duck", "hen"], ["bird", "swims"])
        >>> ctx.extension(["bird", "swims"])
        ('duck',)
        """
        return self._objects.at(self._extent(attributes))

    def intension(self, objects: Any) -> tuple[str, ...]:
        """The attributes that all of ``objects`` share."""
        return self._attributes.at(self._incidence.intent(self._objects.locate(objects)))

    def closure(self, attributes: Any) -> tuple[str, ...]:
        """All attributes that the objects with ``attributes`` share."""
        return self._attributes.at(self._incidence.intent(self._extent(attributes)))

    def support(self, attributes: Any) -> float:
        """The share of the objects that have all of ``attributes``; 1 if there are no objects."""
        count, total = len(self._extent(attributes)), self._incidence.n_objects
        return count / total if total else 1.0

    def _extent(self, attributes: Any) -> ndarray:
        return self._incidence.extent(self._attributes.locate(attributes))

    def to_dataframe(self) -> pd.DataFrame:
        """The boolean cross table."""
        labels = pd.Index(self.objects), pd.Index(self.attributes)
        return pd.DataFrame(self._incidence.to_dense(), *labels)

    def to_sparse(self) -> Any:
        """The cross table as a scipy CSR array."""
        return self._incidence.to_sparse().copy()

    def _rows(self, objects: ndarray) -> pd.DataFrame:
        """These objects' rows of the many-valued table or, without one, their attributes."""
        if self._table is not None:
            return self._table.iloc[objects]
        held = self._attributes.tuples(self._incidence.take_objects(objects))
        return pd.DataFrame({"attributes": held}, list(self._objects.at(objects)))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, CrossTable)
            and self._incidence == other._incidence
            and (self.attributes, self.objects) == (other.attributes, other.objects)
        )

    def __hash__(self) -> int:
        return hash((self.shape, self.n_crosses))

    @cached_property
    def _summary(self) -> str:
        sizes = zip((*self.shape, self.n_crosses), ("object", "attribute", "cross"), strict=True)
        return ", ".join(plural(size, noun) for size, noun in sizes)

    def __repr__(self) -> str:
        return f"<Context: {self._summary}>"

    def _repr_html_(self) -> str:
        return cross_table_html(self._incidence, self._objects, self._attributes, self._summary)
