"""The user's folder of notebooks. Nothing here ever overwrites a file."""

import os
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path
from urllib.parse import quote

# nbformat is slow to load, and the draw command does not need it.
lazy import nbformat
lazy from nbformat.sign import NotebookNotary
lazy from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import fca_explore as fca
from fca_explore.core import bundled
lazy from fca_explore.widgets.explorer.searches import with_rows

TOUR = "00-tour.ipynb"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def _create(path: Path, content: bytes) -> bool:
    """Write a new file; False if there is one already."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return False
    return True


def copy_course(folder: Path, solutions: bool = False) -> tuple[int, int]:
    """Copy the notebooks and their data; return how many were copied, and how many were there."""
    source, created = bundled.folder("notebooks"), []
    left_out = {"__pycache__", ".ipynb_checkpoints", *(() if solutions else ("solutions",))}
    for path in sorted(source.rglob("*")):
        name = path.relative_to(source)
        if path.is_file() and left_out.isdisjoint(name.parts):
            created.append(_create(folder / name, path.read_bytes()))
            if created[-1] and path.suffix == ".ipynb":
                NotebookNotary().sign(nbformat.read(path, as_version=4))
    return created.count(True), created.count(False)


def notebook_for(file: Path, options: dict[str, object], target: str | None, folder: Path) -> Path:
    """The notebook that explores ``file``: the one made earlier, or a new one."""
    data = fca.read(file, **options)  # a wrong file or target is better reported here
    if target is not None:
        with_rows(data).findings(target, k=1)
    arguments = ", ".join([repr(str(file)), *(f"{k}={v!r}" for k, v in options.items())])
    start = 'view="auto"' if target is None else f"target={target!r}"
    code = f"data = fca.read({arguments})\nex = fca.explore(data, {start})\nex"
    opens = arguments if target is None else f"{arguments}, {start}"
    notebook = new_notebook(
        cells=[
            new_markdown_cell("Choose **Run > Run All Cells** to start."),
            new_code_cell(f"import fca_explore as fca\n\n{code}"),
        ],
        metadata={"kernelspec": _KERNEL, "fca_explore": {"opens": opens}},
    )
    for number in count(1):
        path = folder / (f"{file.stem}-{number}.ipynb" if number > 1 else f"{file.stem}.ipynb")
        if _create(path, nbformat.writes(notebook).encode()) or _opens(path) == opens:
            break
    return path


def _opens(path: Path) -> str | None:
    try:
        return nbformat.read(path, as_version=4).metadata.get("fca_explore", {}).get("opens")
    except ValueError, OSError, AttributeError, nbformat.ValidationError:
        return None


def open_in_jupyterlab(notebook: Path, options: list[str]) -> int:
    """Run JupyterLab until the user stops it."""
    # -P: a random.py beside the notebook must not stand in for Python's.
    command = [sys.executable, "-P", "-m", "jupyterlab", notebook.name]
    # The address that it prints would otherwise lead to the Launcher.
    command.append(f"--LabApp.default_url=/lab/tree/{quote(notebook.name)}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    with subprocess.Popen([*command, *options], cwd=notebook.parent) as lab:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # JupyterLab hears it, and asks first
        signal.signal(signal.SIGTERM, lambda *_: lab.terminate())
        return lab.wait()
