"""Run notebooks in place, and keep only the outputs that are the same on every machine.

    python scripts/refresh_notebooks.py [--timings] [NOTEBOOK...]

With no notebook given, it runs all of the course. A second run changes no byte. Cells tagged
``nbval-ignore-output`` measure time, so they keep the output that they have, unless ``--timings``.
"""

import argparse
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from fca_explore.core.files import atomic_path

COURSE = Path(__file__).resolve().parent.parent / "notebooks"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
TIMING = "nbval-ignore-output"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def course_notebooks():
    return sorted([*COURSE.glob("*.ipynb"), *COURSE.glob("solutions/*.ipynb")])


def refresh(path, timings=False):
    """Whether the file changed. If a cell fails, the file stays as it was."""
    notebook = nbformat.read(path, as_version=4)
    kept = {
        cell.id: cell.outputs
        for cell in notebook.cells
        if TIMING in cell.metadata.get("tags", ()) and cell.get("outputs") and not timings
    }
    notebook.metadata = nbformat.from_dict(METADATA)
    client = NotebookClient(notebook, timeout=120, coalesce_streams=True, store_widget_state=False)
    client.execute(cwd=str(path.parent))
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata = {key: value for key, value in cell.metadata.items() if key == "tags"}
        if cell.cell_type == "code":
            # A progress bar or the compile notice leaves an output without data.
            shown = [output for output in cell.outputs if output.get("data") != {}]
            cell.outputs = kept.get(cell.id, shown)
        for output in cell.get("outputs", ()):
            if output.get("name") == "stderr":
                raise RuntimeError(f"{path.name} wrote to stderr:\n{output.text}")
            # Without its kernel, a widget's view shows only "model not found".
            output.get("data", {}).pop(WIDGET_VIEW, None)
            if "execution_count" in output:
                output.execution_count = cell.execution_count
    content = f"{nbformat.writes(notebook)}\n".encode()
    if content == path.read_bytes():
        return False
    with atomic_path(path) as temporary:
        temporary.write_bytes(content)
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("notebooks", nargs="*", type=Path, metavar="NOTEBOOK")
    parser.add_argument("--timings", action="store_true", help="measure the timings again")
    options = parser.parse_args()
    for path in options.notebooks:
        if not path.is_file():
            parser.error(f"there is no notebook {path}")
    for path in options.notebooks or course_notebooks():
        print("refreshed" if refresh(path, options.timings) else "unchanged", path, flush=True)


if __name__ == "__main__":
    main()
