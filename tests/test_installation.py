import ast
import os
import runpy
import subprocess
import sys
import tomllib
import venv
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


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
    assert not [*site.rglob("*.nbc"), *tmp_path.rglob("*.nbc")]


def test_the_import_is_light():
    heavy = {"dask", "ipywidgets", "matplotlib", "networkx", "openpyxl", "scipy.sparse"}
    code = "import fca_explore as fca, sys; fca.Context; print(*sys.modules)"
    loaded = python(code).communicate()[0].split()
    assert "fca_explore.api.context" in loaded
    assert heavy.isdisjoint(loaded)


def test_conda_gets_the_same_python_and_dependencies():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"]
    lines = (ROOT / "environment.yml").read_text().splitlines()
    assert f"  - python{wanted}" in lines
    assert "      - -e ." in lines


@pytest.fixture
def launcher(tmp_path, monkeypatch):
    """The names in a copy of run.py, and the commands it would have run."""
    for name in "run.py", "pyproject.toml":
        (ROOT / name).copy_into(tmp_path)
    commands, create = [], venv.create
    monkeypatch.setattr(subprocess, "call", lambda command, **_: commands.append(command))

    @contextmanager
    def beside(command, **_):
        commands.append(command)
        yield
        commands.append(["its end"])

    monkeypatch.setattr(subprocess, "Popen", beside)
    monkeypatch.setattr(venv, "create", lambda at, with_pip, **options: create(at, **options))
    return runpy.run_path(tmp_path / "run.py"), commands


def test_the_launcher_refuses_an_old_python(launcher, monkeypatch):
    ast.parse((ROOT / "run.py").read_text(), feature_version=(3, 9))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, 14, 0))
        with pytest.raises(SystemExit, match=r"needs Python 3\.15"):
            launcher[0]["main"]([])


@pytest.mark.parametrize(
    ("system", "machine", "build", "refusal"),
    [
        ("darwin", "x86_64", "macosx-10.15-universal2", "Intel Macs"),
        ("darwin", "arm64", "macosx-10.15-universal2", None),
        ("win32", "ARM64", "win-arm64", "Windows on ARM"),
        ("win32", "ARM64", "win-amd64", None),
        ("linux", "aarch64", "linux-aarch64", None),
    ],
)
def test_the_launcher_names_machines_without_numba(launcher, system, machine, build, refusal):
    names, commands = launcher
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sysconfig.get_platform", lambda: build)
        patch.setattr("platform.machine", lambda: machine)
        patch.setattr(sys, "platform", system)
        if refusal:
            with pytest.raises(SystemExit, match=refusal):
                names["install"]("")
        else:
            names["check_machine"]()
    assert not commands


def test_the_launcher_replaces_the_environment_of_an_older_python(launcher):
    names, commands = launcher
    install, folder = names["install"], names["ENVIRONMENT"]
    install("[test]")
    (folder / "package").touch()
    install("[test]")
    assert len(commands) == 1
    install("[dask]")
    assert (folder / "package").exists()
    (folder / "pyvenv.cfg").write_text("version = 3.12.4\n")
    install("[test]")
    assert len(commands) == 3
    assert not (folder / "package").exists()
    assert names["is_current"]()


def test_the_launcher_compiles_while_pip_fetches_jupyterlab(launcher):
    names, commands = launcher
    names["install"]("")
    first, compiling, rest, end = (" ".join(map(str, command)) for command in commands)
    assert "numba>=" in first
    assert "jupyterlab>=" not in first
    assert ("warm_up" in compiling, rest.endswith("-e ."), end) == (True, True, "its end")
