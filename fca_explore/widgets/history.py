"""Undo and redo."""

from collections.abc import Iterator
from contextlib import contextmanager

_STEPS_KEPT = 200


class History[Value]:
    """A line of values. Consecutive changes of one ``gesture``, such as a drag, undo as one."""

    def __init__(self, first: Value) -> None:
        self._values, self._place = [first], 0
        self._gesture: object = None
        self._joint: object = None

    def peek(self, offset: int) -> Value | None:
        """The value ``offset`` steps ahead, if there is one."""
        place = self._place + offset
        return self._values[place] if 0 <= place < len(self._values) else None

    def move(self, offset: int) -> None:
        self._place, self._gesture = self._place + offset, None

    @property
    def in_gesture(self) -> bool:
        return self._gesture is not None

    def rest(self) -> None:
        """End the gesture, so that the next one of its kind undoes on its own."""
        self._gesture = None

    @contextmanager
    def as_one(self) -> Iterator[None]:
        """All changes in the block undo together."""
        outer, self._joint = self._joint, self._joint or object()
        try:
            yield
        finally:
            self._joint = outer
            if outer is None:
                self.rest()

    def push(self, value: Value, gesture: object = None) -> None:
        gesture = self._joint or gesture
        continued = gesture is not None and gesture == self._gesture
        self._values = [*self._values[: self._place + (not continued)], value][-_STEPS_KEPT:]
        self._place, self._gesture = len(self._values) - 1, gesture
