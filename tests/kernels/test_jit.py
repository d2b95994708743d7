import os
import shutil
import subprocess
import sys
from pathlib import Path

from fca_explore import kernels
from fca_explore.kernels import jit

PROBE = """
from fca_explore.kernels.control import STOP
from fca_explore.kernels.intrinsics import popcount
from fca_explore.kernels.jit import kernel

@kernel
def probe():
    return STOP + popcount(7)
"""


def test_a_change_in_any_kernel_file_recompiles_and_a_new_date_does_not(tmp_path):
    folder = tmp_path / "fca_explore/kernels"
    shutil.copytree(Path(kernels.__file__).parent, folder, ignore=shutil.ignore_patterns("__pyc*"))
    (folder.parent / "__init__.py").touch()
    (folder / "probe.py").write_text(PROBE)

    def result_and_cache_hits():
        code = (
            "from fca_explore.kernels.probe import *; print(probe(), len(probe.stats.cache_hits))"
        )
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-c", code]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).strip()

    def edit(name, old, new):
        (folder / name).write_bytes((folder / name).read_bytes().replace(old, new))

    assert result_and_cache_hits() == "19 0"
    os.utime(folder / "control.py", (0, 0))
    assert result_and_cache_hits() == "19 1"
    edit("control.py", b"STOP = 16", b"STOP = 17")
    assert result_and_cache_hits() == "20 0"
    edit("intrinsics.py", b"builder.ctpop(args[0])", b"args[0]")
    assert result_and_cache_hits() == "24 0"


def test_signatures_saved_side_by_side_keep_their_own_code(tmp_path):
    one, other = (jit._CacheFiles(tmp_path, "probe", jit.STAMP) for _ in range(2))
    one.save(("int32", "cpu", ""), "narrow")
    other.save(("int64", "cpu", ""), "wide")
    found = [other.load((signature, "cpu", "")) for signature in ("int32", "int64", "int8")]
    assert found == ["narrow", "wide", None]
