"""The bar with the support and confidence sliders."""

import math
from decimal import Decimal

import ipywidgets as widgets
import numpy as np
from markupsafe import Markup

from fca_explore.core.wording import percent
from fca_explore.widgets.app import box
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.explorer.stops import STEPS, nearest_step
from fca_explore.widgets.markup import tag

_READABLE = 100


def share(per_cent: float) -> float:
    """A typed percentage as a fraction, with no rounding error of its own."""
    if not 0 <= per_cent <= 100:
        raise ValueError(f"Type a percentage from 0 to 100, not {per_cent:g}.")
    return float(Decimal(repr(per_cent)) / 100)


def per_cent(share: float) -> float:
    return float(f"{100 * share:.6g}")


def _sparkline(supports: np.ndarray, known_from: float) -> Markup:
    """One bar for each stop of the slider; its height is the logarithm of the concept count."""
    counts = len(supports) - np.searchsorted(np.sort(supports), np.array(STEPS) - 1e-12)
    tallest = math.log1p(max(len(supports), 2))
    bars = []
    for step, (minsupp, count) in enumerate(zip(STEPS, counts.tolist(), strict=True)):
        known = minsupp >= known_from
        height = max(math.log1p(count) / tallest, 0.05) if known else 1
        size = count if known else f"at least {len(supports):,}"
        title = f"{percent(minsupp, 2, trim=True)}: {size} concepts"
        look = "fca-readable" if known and 1 < count <= _READABLE else None
        place = {"x": step - 0.4, "width": 0.8, "y": f"{1 - height:.2f}", "height": f"{height:.2f}"}
        bar = tag(
            "rect", tag("title", title), class_=look, data_action="go", data_value=step, **place
        )
        bars.append(bar)
    return tag(
        "svg",
        bars,
        class_="fca-sparkline",
        viewBox=f"0 0 {len(STEPS) - 1} 1",
        preserveAspectRatio="none",
        role="img",
        aria_label="The number of concepts at each support",
    )


class Sliders(Part):
    def build(self) -> None:
        self.support = widgets.IntSlider(
            max=len(STEPS) - 1,
            readout=False,
            tooltip="Minimum support",
            _dom_classes=["fca-minsupp"],
        )
        self.typed = widgets.FloatText(tooltip="Minimum support, in per cent")
        self.arrows = widgets.Checkbox(description="Arrows from", indent=False)
        self.confidence = widgets.IntSlider(
            readout=False, tooltip="Minimum confidence", _dom_classes=["fca-minconf"]
        )
        self.typed_confidence = widgets.FloatText(95, tooltip="Minimum confidence, in per cent")
        self.plot = self.app.panel(go=lambda step: self._slide(int(step)))
        self._plotted: object = None
        track = box(self.plot, self.support, classes="fca-track")
        label = widgets.Label
        support = (label("Support ≥"), track, self.typed, label("%"))
        confidence = (self.arrows, self.confidence, self.typed_confidence, label("% confidence"))
        self.widget = box(
            box(*support, classes="fca-tight fca-support"),
            box(*confidence, classes="fca-tight fca-confidence"),
            classes="fca-bar",
        )
        self.app.watch(self.support, self._slide)
        self.app.watch(self.typed, self.setter("minsupp", share))
        self.app.watch(self.confidence, self.setter("minconf", share))
        self.app.watch(self.typed_confidence, self.setter("minconf", share))
        last = self.typed_confidence
        self.app.watch(
            self.arrows, self.setter("minconf", lambda on: share(last.value) if on else None)
        )

    def _slide(self, step: int) -> None:
        state = self.state
        state.change(minsupp=max(STEPS[step], state.lattices.floor(state.settings.restriction)))

    def show(self) -> None:
        settings = self.state.settings
        self.support.value = nearest_step(settings.minsupp)
        self.typed.value = per_cent(settings.minsupp)
        self.arrows.value = settings.minconf is not None
        if settings.minconf is not None:
            self.confidence.value = round(100 * settings.minconf)
            self.typed_confidence.value = per_cent(settings.minconf)
        if self._plotted is None:
            self.show_plot()

    def show_plot(self) -> None:
        """This may mine, so it waits until the hand rests."""
        overview = self.state.lattices.overview(self.state.settings.restriction)
        if overview is not self._plotted:
            self.plot.html = _sparkline(overview.supports, overview.minsupp)
            self._plotted = overview
