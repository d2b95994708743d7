"""What the explorer's bars and tabs have in common."""

import ipywidgets as widgets

from fca_explore.widgets.app import App
from fca_explore.widgets.explorer.shaping.shaper import Shaper
from fca_explore.widgets.explorer.state import ExplorerState
from fca_explore.widgets.panel import Handler


class Part:
    """Some controls. Their handlers change the state; the app then has all parts ``show`` it."""

    widget: widgets.DOMWidget

    def __init__(self, app: App, state: ExplorerState, shaper: Shaper) -> None:
        self.app, self.state, self._shaper = app, state, shaper
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def show(self) -> None:
        raise NotImplementedError

    def setter(self, name: str, convert: Handler | None = None, dragged: bool = False) -> Handler:
        """A handler that changes one setting. The changes of one drag undo as one."""
        gesture = name if dragged else None
        return lambda value: self.state.change(
            gesture, **{name: convert(value) if convert else value}
        )
