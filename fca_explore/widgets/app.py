"""What all our widgets share: the stylesheet, a line for errors, a still picture, a file bar."""

import traceback
import warnings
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


# Without its kernel JupyterLab shows "model not found" in the widget's place.
_STILL = (
    "<style>.jp-OutputArea-child:has(> .jupyter-widgets.jp-OutputArea-output)"
    ":has(+ * .fca-still):not(:has(.fca-app)) {{ display: none }}</style>"
    "{image}"
    "<p><small>A still picture. To use the widget, run this cell again.</small></p>"
)


def panel_script(name: str) -> str:
    """A front end that builds on a panel's, which it knows as ``panel``."""
    return str(Panel._esm).replace("export default", "const panel =") + asset(name)


class _Notice(Panel):
    """Each app has one, so it also brings the stylesheet and speaks for the app in the browser."""

    _esm = panel_script("notice.js")
    _css = asset("widgets.css") + asset("app.css")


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
        self.notice = _Notice(
            {"appeared": self._appear, "saving": self._saving}, _dom_classes=["fca-notice"]
        )
        self._still_handle: DisplayHandle | None = None
        self._still: dict[str, str] | None = None
        self._quiet = False
        self._n_views = 0

    def appeared(self) -> None:
        """A browser shows the widget for the first time."""

    def _appear(self) -> None:
        self._n_views += 1
        if self._n_views == 1:
            self.appeared()
        else:
            self._still = None  # a reloaded page has the one that was last saved
            self._refresh_still()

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

    def canvas(self, settled: Handler | None = None, **handlers: Handler) -> Canvas:
        quiet = {"idle": self._refresh_still} | ({"settled": settled} if settled else {})
        return Canvas(self.handlers(**handlers) | quiet)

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
        return self._canvas.still(_STILL)

    def _refresh_still(self) -> None:
        """Make the notebook hold what the widget shows now."""
        if not self._still_handle or (bundle := self._still_bundle()) == self._still:
            return
        self._still = bundle
        self._still_handle.update(bundle, raw=True)
        if self._n_views > 1:  # the page may have been reloaded
            self.notice.send({"app": self.model_id, "still": bundle})

    def _saving(self) -> None:
        """JupyterLab does not wait for us, so it has to save again if its picture was old."""
        self._refresh_still()
        self.notice.send({"current": True})

    def _ipython_display_(self) -> None:
        display(self._repr_mimebundle_() | {"text/plain": repr(self)}, raw=True)
        # A reopened notebook ignores a picture in the widget's own bundle.
        self._still = self._still_bundle()
        self._still_handle = display(self._still, raw=True, display_id=True)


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
    """Saving replaces only on a second press a file that holds anything but what we wrote.

    ``is_current`` tells of a file that is kept up to date by other means.
    """

    def __init__(
        self,
        app: App,
        name: str,
        hint: str,
        save: Callable[[Path], object],
        open: Callable[[Path], object],
        is_current: Callable[[Path], bool] = lambda _: False,
    ) -> None:
        self._save, self._is_current = save, is_current
        self._written: dict[Path, bytes] = {}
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
        foreign = path.exists() and path.read_bytes() != self._written.get(path)
        if foreign and path != warned and not self._is_current(path):
            self._warned = path
            raise ValueError(
                f"{path.name} exists. Press Save again to replace it, or type another name."
            )
        self._save(path)
        self._written[path] = path.read_bytes()
