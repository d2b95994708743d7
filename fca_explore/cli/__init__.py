"""The ``fca-explore`` command."""

import argparse
import sys
import warnings
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import fca_explore as fca
from fca_explore.cli import reading_options, warm_up, workspace
from fca_explore.core.files import atomic_path
from fca_explore.core.names import unknown
from fca_explore.core.threshold import short_minsupp
lazy from fca_explore.widgets.explorer.report import report
lazy from fca_explore.widgets.explorer.state import ExplorerState

_JUPYTER_OPTIONS = ("port", "ip", "browser")
_READABLE = 50
_TARGET = "the column, attribute or condition to explain"
_USAGE = """\
other commands:
  fca-explore report FILE        write one page of findings to send to a colleague
  fca-explore draw FILE -o OUT   draw a line diagram, without a browser
  fca-explore course DIR         copy the lessons and applications out for a class

Options that are not listed here go to JupyterLab, as in --no-browser or --port=8890."""


def _existing(file: Path) -> Path:
    """The file, or that of the data set of this name."""
    if file.is_file():
        return file
    if str(file) in fca.datasets.names():
        return fca.datasets.path(str(file))
    beside = map(str, file.parent.glob("*"))
    raise unknown("file or data set", str(file), [*fca.datasets.names(), *beside])


def _drawable(
    data: fca.Context | fca.Lattice, minsupp: float | None, mincount: int | None
) -> fca.Lattice:
    most, lattice = fca.Diagram.MAX_CONCEPTS, data
    if isinstance(data, fca.Context):
        with suppress(fca.LimitError):
            lattice = data.lattice(minsupp, mincount=mincount, max_concepts=most)
    elif minsupp is not None or mincount is not None:
        lattice = data.iceberg(minsupp, mincount=mincount)
    if isinstance(lattice, fca.Lattice) and len(lattice) <= most:
        return lattice
    top = data.largest_iceberg(_READABLE)
    least = top.minsupp if top.weighted else short_minsupp(top.mincount, top.n_objects)
    raise ValueError(
        f"More than {most:,} concepts are too many for one picture. "
        f"--minsupp {least} gives {len(top)}."
    )


def _open(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "fca-explore",
        description="Open JupyterLab on the tour, or on an explorer for your file.",
        epilog=_USAGE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("file", nargs="?", type=Path, help="a table, context, lattice or notebook")
    parser.add_argument(
        "--dir", type=Path, default="~/fca-explore", help="where notebooks go (%(default)s)"
    )
    parser.add_argument("--target", help=_TARGET)
    parser.add_argument("--version", action="version", version=version("fca-explore"))
    reading_options.add_to(parser)
    for option in _JUPYTER_OPTIONS:  # or their values would be taken for the file
        parser.add_argument(f"--{option}", help=argparse.SUPPRESS)
    arguments, for_jupyter = parser.parse_known_args(words)
    for_jupyter += [f"--{o}={v}" for o in _JUPYTER_OPTIONS if (v := getattr(arguments, o))]
    folder, file = arguments.dir.expanduser().resolve(), arguments.file
    if arguments.target is not None and (file is None or file.suffix == ".ipynb"):
        raise ValueError("--target needs a file of data, as in: titanic --target Survived")
    file = file and _existing(file)
    with warm_up.in_background():
        if file is None:
            workspace.copy_course(folder)
            notebook = folder / workspace.TOUR
        elif file.suffix == ".ipynb":
            notebook = file.resolve()
        else:
            options = reading_options.given(arguments)
            notebook = workspace.notebook_for(file.resolve(), options, arguments.target, folder)
        return workspace.open_in_jupyterlab(notebook, for_jupyter)


def _add_subject(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, help="a table, context or saved lattice, or a data set's name"
    )
    parser.add_argument("--attributes", nargs="+", help="keep only these attributes or columns")
    parser.add_argument("--where", help="keep only the rows that meet this condition")


def _read(arguments: argparse.Namespace, product: str) -> fca.Context | fca.Lattice:
    file = arguments.file
    if file.resolve() == arguments.output.resolve():
        raise ValueError(f"The {product} would overwrite {file}. Choose another name after -o.")
    return fca.read(_existing(file), **reading_options.given(arguments))


def _report(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "fca-explore report", description="Write one offline page for a reader without Python."
    )
    _add_subject(parser)
    parser.add_argument("--target", help=f"{_TARGET}; without one, an overview")
    parser.add_argument(
        "-o", "--output", type=Path, help="by default FILE-report.html, in this folder"
    )
    parser.add_argument("--title", help="the page's heading")
    parser.add_argument("-k", type=int, help="the most findings; by default 10")
    parser.add_argument("--minsupp", type=float, help="the least support, from 0 to 1")
    parser.add_argument("--minconf", type=float, help="the least confidence of the arrows")
    parser.add_argument(
        "--with-objects", action="store_true", help="name objects, and add some rows of each group"
    )
    reading_options.add_to(parser)
    arguments = parser.parse_args(words)
    file = arguments.file
    output = arguments.output = arguments.output or Path(f"{file.stem}-report.html")
    if output.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"A report is a web page, so {output} must end in .html.")
    names = "target", "where", "attributes", "k", "minsupp", "minconf"
    settings = {name: value for name in names if (value := getattr(arguments, name)) is not None}
    recipe = f"fca.{'read' if file.is_file() else 'datasets.load'}({str(file)!r})"
    data = _read(arguments, "report")
    state = ExplorerState(data, recipe, raw=isinstance(data, fca.Context), **settings)
    page = report(state, arguments.title, arguments.with_objects).encode()
    with atomic_path(output) as temporary:
        temporary.write_bytes(page)
    print(f"{output}: {len(page) / 1e6:.1f} MB")
    return 0


def _draw(words: list[str]) -> int:
    parser = argparse.ArgumentParser("fca-explore draw", description="Draw a line diagram.")
    _add_subject(parser)
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        type=Path,
        help="ends in .svg, .png, .pdf, .tex, .dot, .html",
    )
    parser.add_argument("--minsupp", type=float, help="from 0 to 1; by default the whole lattice")
    parser.add_argument("--mincount", type=int, help="a number of objects, instead of --minsupp")
    parser.add_argument(
        "--minconf", type=float, help="draw Luxenburger arrows from this confidence"
    )
    parser.add_argument("--notes", action="store_true", help="say how the file was read")
    parser.add_argument("--layout", default="auto", help="auto, layered, additive or dot")
    reading_options.add_to(parser)
    arguments = parser.parse_args(words)
    data = _read(arguments, "picture")
    if isinstance(data, fca.Context) and arguments.notes:
        print(*map(reading_options.as_flags, data.notes), sep="\n")
    if arguments.where:
        data = data.select(arguments.where)
    if arguments.attributes:
        data = data.project(arguments.attributes)
    data = _drawable(data, arguments.minsupp, arguments.mincount)
    data.draw(arguments.minconf, layout=arguments.layout).save(arguments.output)
    print(f"{arguments.output}: {repr(data).removeprefix('<Lattice: ').removesuffix('>')}")
    return 0


def _course(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "fca-explore course",
        description="Copy the lessons and applications. Files that are there stay as they are.",
    )
    parser.add_argument("dir", type=Path)
    parser.add_argument("--solutions", action="store_true", help="copy the solutions too")
    arguments = parser.parse_args(words)
    copied, kept = workspace.copy_course(arguments.dir.expanduser(), arguments.solutions)
    print(f"{arguments.dir}: {copied} files copied, {kept} already there and left alone.")
    return 0


def _tell(message: object) -> None:
    print(f"fca-explore: {reading_options.as_flags(str(message))}", file=sys.stderr)


def main(words: list[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    command = {"report": _report, "draw": _draw, "course": _course}.get(words[0] if words else "")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: _tell(message)
            return command(words[1:]) if command else _open(words)
    except (ValueError, OSError) as error:
        _tell(error)
        return 1
    except KeyboardInterrupt:
        return 130
