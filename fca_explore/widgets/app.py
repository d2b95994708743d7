"""What all our widgets share: the stylesheet, a line for errors, a still picture, a file bar."""

import traceback
import warnings
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

import ipywidgets as widgets
from IPython.display import DisplayHandle, display

from fca_explore.core.markup import join
from fca_explore.core.progress import reporting_to
from fca_explore.widgets.markup import button, error, note
from fca_explore.widgets.panel import Canvas, Handler, Panel, asset

type Report = Callable[[str], None]


class _Notice(Panel):
    """Each app has one, so it also brings the stylesheet."""

    _css = asset("widgets.css")


def box(*children: widgets.Widget, classes: str) -> widgets.Box:
    """A container that the stylesheet lays out."""
    return widgets.Box(children, _dom_classes=classes.split())


def show_if(widget: widgets.DOMWidget, visible: object) -> None:
    (widget.remove_class if visible else widget.add_class)("fca-hidden")


class App(widgets.VBox):
    """A subclass puts ``self.notice`` among its children, and wraps handlers in ``guarded``.

    Its ``repr`` must be the same on every run, since notebook checks compare it.
    """

    _canvas: Canvas

    def __init__(self) -> None:
        super().__init__(_dom_classes=["fca-app"])
        self.notice = _Notice(_dom_classes=["fca-notice"])
        self._still_handle: DisplayHandle | None = None
        self._quiet = False

    def redraw(self) -> None:
        """Bring the screen in line with the state. It follows every guarded handler."""

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """Set controls without their handlers taking it for the user's doing."""
        before, self._quiet = self._quiet, True
        try:
            yield
        finally:
            self._quiet = before

    def guarded(self, handler: Handler, report: Report | None = None) -> Handler:
        """Wrap a control's handler, so that progress and errors show, and ``redraw`` follows."""
        say = report or self._show_error

        def run(*values: object) -> None:
            if self._quiet:
                return
            self._show_error("")
            problem = self._attempt(handler, *values)
            say(problem)
            if failure := self._attempt(self.redraw):
                self._show_error(failure)

        return run

    def _attempt(self, job: Handler, *values: object) -> str:
        """Run a job, and return what went wrong, if anything."""
        try:
            with reporting_to(self._show_progress), warnings.catch_warnings(record=True) as doubts:
                warnings.simplefilter("always", UserWarning)
                job(*values)
        except (ValueError, OSError) as problem:
            return str(problem)
        except KeyboardInterrupt:
            return "Interrupted."
        except Exception as fault:
            traceback.print_exc()
            return f"This should not have happened: {fault!r}. The log has the details."
        return "\n".join(str(doubt.message) for doubt in doubts)

    def handlers(self, **handlers: Handler) -> dict[str, Handler]:
        return {action: self.guarded(handler) for action, handler in handlers.items()}

    def panel(self, classes: str = "", **handlers: Handler) -> Panel:
        return Panel(self.handlers(**handlers), _dom_classes=classes.split())

    def watch(
        self, control: widgets.Widget, handler: Handler, report: Report | None = None
    ) -> None:
        """Call ``handler`` with the control's value whenever the user changes it."""
        guarded = self.guarded(handler, report)
        control.observe(lambda _: guarded(control.value), "value")

    def _show_error(self, text: str) -> None:
        self.notice.html = text and error(text)

    def _show_progress(self, text: str) -> None:
        self.notice.html = text and note(text)

    def _still_bundle(self) -> dict[str, str]:
        """The picture that stands for the widget in a saved notebook."""
        assert self._canvas.diagram is not None
        svg = self._canvas.diagram.to_svg()
        # An untrusted notebook shows an image with a data URI, but no SVG output.
        source = "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
        image = f'<img class="fca-still" alt="line diagram" src="{source}">'
        return {"text/html": image, "text/plain": "<line diagram>"}

    def refresh_still(self) -> None:
        """Make the saved notebook show what the widget shows now."""
        if self._still_handle:
            self._still_handle.update(self._still_bundle(), raw=True)

    def _ipython_display_(self) -> None:
        display(self._repr_mimebundle_() | {"text/plain": repr(self)}, raw=True)
        # A reopened notebook ignores a picture in the widget's own bundle.
        self._still_handle = display(self._still_bundle(), raw=True, display_id=True)


class Undoable(Protocol):
    def travel(self, offset: int) -> None: ...


class UndoableApp[State: Undoable](App):
    _state: State

    def undo(self) -> None:
        """Take back the last change."""
        self._state.travel(-1)
        self.redraw()

    def redo(self) -> None:
        """Make the last undone change again."""
        self._state.travel(1)
        self.redraw()


class FileBar:
    """Saving replaces a file that it did not write itself only on a second press."""

    def __init__(
        self,
        app: App,
        name: str,
        hint: str,
        save: Callable[[Path], object],
        open: Callable[[Path], object],
    ) -> None:
        self._save = save
        self._ours: set[Path] = set()
        self._warned: Path | None = None
        self.name = widgets.Text(name, placeholder="file name", tooltip=hint)
        self.name.add_class("fca-file").layout.width = "170px"
        self.buttons = app.panel("fca-tight", save=self.save, open=lambda: open(self._path()))
        self.buttons.html = join(button("Save", "save", title=hint), button("Open", "open"))
        self.widget = box(self.name, self.buttons, classes="fca-tight")

    def _path(self) -> Path:
        if not self.name.value.strip():
            raise ValueError("Type the file's name first.")
        return Path(self.name.value.strip()).expanduser().resolve()

    def save(self) -> None:
        path = self._path()
        warned, self._warned = self._warned, None
        if path.exists() and path not in self._ours and path != warned:
            self._warned = path
            raise ValueError(
                f"{path.name} exists. Press Save again to replace it, or type another name."
            )
        self._save(path)
        self._ours.add(path)
