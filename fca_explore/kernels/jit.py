"""The decorators that all kernels share, and the cache of their machine code."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import cast

import numba
from numba.core.caching import FunctionCache

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_SOURCES = sorted(Path(__file__).parent.glob("*.py"))
_STAMP = sha256(b"\0".join(path.read_bytes() for path in _SOURCES)).digest()


def kernel[Function: Callable[..., object]](function: Function) -> Function:
    """Compile on first call, keep the machine code on disk if possible, and run without the GIL."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # numba found no folder to write to
        dispatcher._cache = FunctionCache(function)
        # numba watches only the kernel's own file, but compiles in what it takes from the others.
        dispatcher._cache._cache_file._source_stamp = _STAMP
    return cast(Function, dispatcher)


def subroutine[Function: Callable[..., object]](function: Function) -> Function:
    """A part of a kernel; it allocates nothing and Python never calls it."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, _nrt=False, **_OPTIONS)(function))
