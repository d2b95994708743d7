import os
import subprocess
import sys

from fca_explore.cli import warm_up
from fca_explore.kernels import jit

UNCALLED = """
import importlib, pkgutil
from numba.core.caching import FunctionCache
from fca_explore import kernels
from fca_explore.cli.first_uses import FIRST_USES

for use in FIRST_USES.values():
    use()
for module in pkgutil.iter_modules(kernels.__path__, "fca_explore.kernels."):
    for name, value in vars(importlib.import_module(module.name)).items():
        if isinstance(getattr(value, "_cache", None), FunctionCache) and not value.signatures:
            print(module.name, name)
"""


def test_the_first_uses_call_every_kernel():
    assert subprocess.check_output([sys.executable, "-c", UNCALLED], text=True) == ""


def test_it_runs_once_for_each_version_of_the_kernels(tmp_path, monkeypatch):
    used = []
    monkeypatch.setattr(jit, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(warm_up, "FIRST_USES", {"one": lambda: used.append(1)})
    for name in "signal.signal", "os.nice", "fca_explore.cli.warm_up._end_with_input":
        monkeypatch.setattr(name, lambda *_: None, raising=False)
    warm_up.main()
    warm_up.main()
    assert (used, warm_up.is_needed()) == ([1], False)
    monkeypatch.setattr(warm_up, "_VERSIONS", "newer")
    assert warm_up.is_needed()
    monkeypatch.setattr(jit, "cache_folder", lambda: None)
    assert not warm_up.is_needed()


def test_it_ends_when_its_parent_is_killed(tmp_path):
    code = (
        "import os; from fca_explore.cli import warm_up\n"
        "with warm_up.in_background(): print(warm_up.is_needed(), flush=True); os._exit(1)"
    )
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    # The child shares the pipe, so this waits for both.
    done = subprocess.run([sys.executable, "-c", code], env=environment, stdout=subprocess.PIPE)
    assert done.stdout.strip() == b"True"
    assert not [*tmp_path.rglob("*.nbc")]
