"""The checker for the course's exercises: ``from fca_explore.course import check``."""

from fca_explore.core.names import unknown
from fca_explore.course.exercises import MARKERS
from fca_explore.course.marking import MistakeError, Verdict

__all__ = ["EXERCISES", "Verdict", "check"]

EXERCISES = tuple(MARKERS)


def check(exercise: str, answer: object) -> Verdict:
    """Mark an answer. A wrong one gets a reason, not the solution; ``...`` is no answer yet.

    >>> check("1.1", {"needs water", "can move"})
    Not yet. Look at the row of 'reed': it has no cross at 'can move'.
    >>> check("1.1", ...).correct
    False
    """
    if str(exercise) not in MARKERS:
        raise unknown("exercise", exercise, EXERCISES)
    parts = answer if isinstance(answer, tuple | list | set) else [answer]
    if answer is None or any(part is ... for part in parts):
        return Verdict("open", "Put your answer in place of the three dots, and run the cell.")
    try:
        return Verdict("correct", MARKERS[str(exercise)](answer))
    except MistakeError as mistake:
        return Verdict("wrong", str(mistake))
