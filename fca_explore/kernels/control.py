"""The cells of the int64 array through which threads share a run of numbered tasks.

A task kernel is called as ``kernel(*inputs, control, task, out, spans)``. It does ``task``, then
draws further tasks from ``control``, writing rows to ``out`` and each task's row range to
``spans``. It returns the task that did not fit in ``out``, or ``FINISHED``.
"""

NEXT_TASK = 0
ROWS = 8  # each cell has a cache line of its own
STOP = 16
CELLS = 24

FINISHED = -1
