"""The decorators that all kernels share, and the cache of their machine code."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import cast

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_SOURCES = sorted(Path(__file__).parent.glob("*.py"))
STAMP = sha256(b"\0".join(path.read_bytes() for path in _SOURCES)).hexdigest()
"""numba watches only a kernel's own file, but compiles in what it takes from the others."""


class _CacheFiles(IndexDataCacheFile):
    """One file for each signature, with its stamp, so that processes may compile side by side.

    numba's own index is written before the code, and meanwhile points to that of older sources.
    """

    def _name(self, key: tuple[object, ...]) -> str:
        signature, machine, _ = key
        digest = sha256(repr((signature, machine, numba.__version__)).encode()).digest()
        return self._data_name(int.from_bytes(digest[:6]))

    def save(self, key: tuple[object, ...], data: object) -> None:
        self._save_data(self._name(key), (STAMP, data))

    def load(self, key: tuple[object, ...]) -> object:
        try:
            stamp, data = self._load_data(self._name(key))
        except OSError:
            return None
        return data if stamp == STAMP else None


def cache_folder() -> Path | None:
    """Where the machine code is kept; None if there is no folder to write to."""
    try:
        return Path(FunctionCache(cache_folder).cache_path)
    except RuntimeError:
        return None


def kernel[Function: Callable[..., object]](function: Function) -> Function:
    """Compile on first call, keep the machine code on disk if possible, and run without the GIL."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # numba found no folder to write to
        cache = dispatcher._cache = FunctionCache(function)
        cache._cache_file = _CacheFiles(cache.cache_path, cache._impl.filename_base, STAMP)
    return cast(Function, dispatcher)


def subroutine[Function: Callable[..., object]](function: Function) -> Function:
    """A part of a kernel; it allocates nothing and Python never calls it."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, _nrt=False, **_OPTIONS)(function))
