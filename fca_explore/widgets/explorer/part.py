"""What the explorer's bars and tabs have in common."""

from typing import Any

import ipywidgets as widgets

from fca_explore.widgets.app import App
from fca_explore.widgets.explorer.state import ExplorerState
from fca_explore.widgets.panel import Handler, Panel


class Part:
    """Some controls. Their handlers change the state; the app then has all parts ``show`` it."""

    widget: widgets.DOMWidget

    def __init__(self, app: App, state: ExplorerState) -> None:
        self.app, self.state = app, state

    def show(self) -> None:
        raise NotImplementedError

    def panel(self, classes: str = "", **handlers: Handler) -> Panel:
        return Panel(self.app.handlers(**handlers), _dom_classes=classes.split())

    def setter(self, name: str, convert: Any = None) -> Handler:
        """A handler that changes one setting."""
        return lambda value: self.state.change(**{name: convert(value) if convert else value})
