"""Widgets whose front end sends actions to Python: panels of HTML, and the live line diagram."""

from base64 import b64encode
from collections.abc import Callable
from hashlib import blake2b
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
    ``move(key, x, y)``, ``settled()`` once a new picture has rested, and ``idle()`` once the user
    has too. Nodes can be dragged only if there is a handler for ``move``.
    """

    _esm = Diagram.script() + "".join(map(asset, ("messenger.js", "canvas.js")))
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
    size = traitlets.List(traitlets.Int()).tag(sync=True)
    """Its width and height in pixels, once the browser has told them."""
    still_name = traitlets.Unicode().tag(sync=True)
    """The name of its still picture, which it hides for as long as it is on the page."""

    def __init__(self, handlers: dict[str, Handler]) -> None:
        super().__init__(handlers, movable="move" in handlers)
        self.diagram: Diagram | None = None
        self._fitted: Diagram | None = None

    def show(self, diagram: Diagram, heirs: dict[str, str] | None = None, words: str = "") -> None:
        """Show a diagram, unless it is there already. Any ``words`` stand in its place."""
        if diagram is not self.diagram:
            self.diagram = diagram
            self._fitted = None if words else self._fit(diagram, self._fitted)
            self._swap(note(words), heirs or {})

    def _fit(self, diagram: Diagram, previous: Diagram | None) -> Diagram:
        return diagram.fitted(self.size[0], self.size[1], previous) if self.size else diagram

    def _swap(self, otherwise: str, heirs: dict[str, str]) -> None:
        with self.hold_sync():
            self.heirs = heirs
            self.svg = self._fitted.to_svg(extents=True) if self._fitted else otherwise
            self.serial += 1

    @traitlets.observe("size")
    def _resized(self, _: object) -> None:
        if self.diagram and self._fitted:
            before, self._fitted = self._fitted, self._fit(self.diagram, None)
            if self._fitted is not before:
                self._swap("", {})

    def still(self, frame: str = "{image}") -> dict[str, str]:
        """The output that stands for the canvas where no widget runs. It ignores the size.

        The ``frame`` is the HTML around the image; a paragraph after that is hidden with it.
        """
        assert self.diagram is not None
        svg = self.diagram.to_svg().encode()
        # Named after the first picture, since a notebook's outputs must be alike on every run.
        self.still_name = self.still_name or blake2b(svg, digest_size=6).hexdigest()
        # An untrusted notebook shows an image with a data URI, but no SVG output.
        image = (
            f'<img class="fca-still" data-still="{self.still_name}" alt="line diagram" '
            f'src="data:image/svg+xml;base64,{b64encode(svg).decode()}">'
        )
        png = b64encode(self.diagram._repr_png_()).decode()
        return {
            "text/html": frame.format(image=image),
            "image/png": png,
            "text/plain": "<line diagram>",
        }
