"""Arrays that are filled bit by bit, or handed out."""

import numpy as np
from numpy import ndarray


def grown(array: ndarray, used: int, capacity: int) -> ndarray:
    """The first ``used`` rows, followed by zeros. Memory that is never written costs nothing."""
    larger = np.zeros((capacity, *array.shape[1:]), array.dtype)
    larger[:used] = array[:used]
    return larger


def read_only(array: ndarray) -> ndarray:
    view = array.view()
    view.flags.writeable = False
    return view
