"""Widgets whose front end sends actions to Python: panels of HTML, and the live line diagram."""

from collections.abc import Callable
from pathlib import Path

import traitlets
from anywidget import AnyWidget

from fca_explore.api.diagram import Diagram
from fca_explore.widgets.markup import note

type Handler = Callable[..., object]


def asset(name: str) -> str:
    return (Path(__file__).parent / "static" / name).read_text("utf-8")


class Messenger(AnyWidget):
    """A widget whose front end sends actions, each with its arguments, to handlers."""

    def __init__(self, handlers: dict[str, Handler] | None = None, **traits: object) -> None:
        super().__init__(**traits)
        self._handlers = handlers or {}
        self.on_msg(lambda _, message, __: self.act(message["action"], *message["values"]))

    def act(self, action: str, *values: object) -> None:
        """Do what the front end's ``action`` does."""
        if action in self._handlers:
            self._handlers[action](*values)

    def download(self, name: str, content: bytes) -> None:
        """Have the browser save a file."""
        self.send({"download": name}, [content])


class Panel(Messenger):
    """Shows ``html``, made with ``markup``.

    An element with ``data-action`` calls that handler with its ``data-value``, if it has one,
    and then with its new state, if it is a tick box or a drop-down.
    """

    _esm = asset("messenger.js") + asset("panel.js")
    html = traitlets.Unicode().tag(sync=True)


class Canvas(Messenger):
    """Shows a ``Diagram``, in which nodes glide, appear and fade.

    Its actions are ``choose(key or None)``, ``open(key)`` on a double click or Enter,
    ``pick(key)`` on a click with Shift or on Space, ``choose_arrow(upper, lower)``,
    ``move(key, x, y)``, and ``settled()`` once the picture has rested.
    Nodes can be dragged only if there is a handler for ``move``.
    """

    _esm = Diagram.script() + "".join(map(asset, ("messenger.js", "glide.js", "canvas.js")))
    svg = traitlets.Unicode().tag(sync=True)
    heirs = traitlets.Dict().tag(sync=True)
    """For a node that only one of the last two pictures has, the node that stands for it."""
    chosen = traitlets.List(traitlets.Unicode()).tag(sync=True)
    """The keys of the nodes to ring."""
    picked = traitlets.List(traitlets.Unicode()).tag(sync=True)
    """The keys of the nodes that are picked, several at a time."""
    chosen_arrow = traitlets.List(traitlets.Unicode()).tag(sync=True)
    movable = traitlets.Bool().tag(sync=True)
    serial = traitlets.Int().tag(sync=True)
    """Counts the pictures shown, so that even an equal one puts a dragged node back."""

    def __init__(self, handlers: dict[str, Handler]) -> None:
        super().__init__(handlers, movable="move" in handlers)
        self.diagram: Diagram | None = None

    def show(self, diagram: Diagram, heirs: dict[str, str] | None = None, words: str = "") -> None:
        """Show a diagram, unless it is there already. Any ``words`` stand in its place."""
        if diagram is not self.diagram:
            with self.hold_sync():
                self.heirs = heirs or {}
                self.svg = note(words) if words else diagram.to_svg(extents=True)
                self.serial += 1
            self.diagram = diagram
