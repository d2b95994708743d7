import os
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
CONDA_NAMES = {"graphviz": "python-graphviz", "matplotlib": "matplotlib-base"}


def python(code, **options):
    return subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, text=True, **options
    )


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The unpacked wheel, with no room beside its kernels for their cache."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    # File modes do not stop root, but a file in the cache folder's place stops everyone.
    (folder / "site/fca_explore/kernels/__pycache__").touch()
    return folder / "site"


def test_two_kernels_start_at_once_from_a_read_only_wheel(site, tmp_path):
    code = (
        "import fca_explore as fca; from fca_explore.cli import main; import os\n"
        "ex = fca.explore(fca.datasets.load('mushroom'), 0.55)\n"
        "print(fca.__file__, len(ex.diagram.keys), len(ex.diagram.to_html()) > 0)\n"
        "main(['course', f'course-{os.getpid()}'])"
    )
    homes = {name: str(tmp_path) for name in ("XDG_CACHE_HOME", "JUPYTER_DATA_DIR")}
    environment = os.environ | homes | {"PYTHONPATH": str(site)}
    environment.pop("NUMBA_CACHE_DIR", None)
    for kernel in [python(code, cwd=tmp_path, env=environment) for _ in range(2)]:
        assert kernel.communicate()[0].startswith(f"{site / 'fca_explore/__init__.py'} 32 True")
    assert len(list(tmp_path.glob("course-*/00-tour.ipynb"))) == 2


def test_mining_needs_no_folder_to_write_to(site, tmp_path):
    code = (
        "import fca_explore as fca\n"
        "print(fca.__file__, len(fca.datasets.load('living_beings').lattice()))"
    )
    (tmp_path / "file").touch()
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), f"{tmp_path}/file/home")
    miner = python(code, cwd=tmp_path, env=os.environ | homes | {"PYTHONPATH": str(site)})
    assert miner.communicate()[0] == f"{site / 'fca_explore/__init__.py'} 19\n"
    assert not [*site.rglob("*.nbi"), *tmp_path.rglob("*.nbi")]


def test_the_import_is_light():
    heavy = {"dask", "ipywidgets", "matplotlib", "networkx", "openpyxl"}
    loaded = python("import fca_explore, sys; print(*sys.modules)").communicate()[0].split()
    assert "fca_explore" in loaded
    assert heavy.isdisjoint(loaded)


def test_conda_gets_the_same_dependencies():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    listed = re.findall(r"^  - (\S+)", (ROOT / "environment.yml").read_text(), re.MULTILINE)
    for requirement in wanted:
        name, version = requirement.split(">=")
        assert f"{CONDA_NAMES.get(name, name)}>={version}" in listed
