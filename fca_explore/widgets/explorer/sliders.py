"""The sliders for the support, and for the confidence or the number of findings."""

import math
from decimal import Decimal

import ipywidgets as widgets
import numpy as np
from markupsafe import Markup

from fca_explore.core.wording import percent, plural
from fca_explore.widgets.app import box, show_if
from fca_explore.widgets.explorer.part import Part
from fca_explore.widgets.explorer.searches import MOST_FINDINGS
from fca_explore.widgets.explorer.settings import FINDINGS
from fca_explore.widgets.explorer.stops import STEPS, nearest_step
from fca_explore.widgets.markup import button, tag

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
        self.number = widgets.IntSlider(
            min=1, readout=False, tooltip="The number of findings", _dom_classes=["fca-k"]
        )
        self.number_text = widgets.Label()
        self.auto = self.app.panel(auto=lambda: self.state.slide(None))
        self.above = box(self.plot, classes="fca-plot")
        track = box(self.above, self.support, classes="fca-track")
        label = widgets.Label
        support = (label("Support ≥"), track, self.typed, label("%"), self.auto)
        confidence = (self.arrows, self.confidence, self.typed_confidence, label("% confidence"))
        self.for_arrows = box(*confidence, classes="fca-tight fca-confidence")
        self.for_findings = box(self.number_text, self.number, classes="fca-tight fca-number-of")
        self.for_support = box(*support, classes="fca-tight fca-support")
        self.widget = box(
            self.for_findings,
            self.for_support,
            self.for_arrows,
            classes="fca-row fca-sliders",
        )
        self.app.watch(self.number, self.setter("k", dragged=True))
        self.app.watch(self.support, lambda step: self._slide(step, "minsupp"))
        self.app.watch(self.typed, lambda value: self.state.slide(share(value)))
        self.app.watch(self.confidence, self.setter("minconf", share, dragged=True))
        self.app.watch(self.typed_confidence, self.setter("minconf", share))
        last = self.typed_confidence
        self.app.watch(
            self.arrows, self.setter("minconf", lambda on: share(last.value) if on else None)
        )

    def _slide(self, step: int, gesture: str | None = None) -> None:
        state = self.state
        state.slide(max(STEPS[step], state.lattices.floor(state.settings.restriction)), gesture)

    def show(self) -> None:
        settings, picture, noun = self.state.settings, self.state.picture, self.state.view.noun
        size = len(picture.diagram.lattice) if picture.steps else len(picture.findings or ())
        show_if(self.for_findings, noun and size)
        show_if(self.for_support, not picture.steps)
        for control in self.for_arrows, self.above:
            show_if(control, settings.view != FINDINGS)
        if noun and size:
            searches = self.state.lattices.searches
            most = max(size, MOST_FINDINGS) if picture.steps else searches.most(settings)
            with self.number.hold_sync():
                self.number.max, self.number.value = most, size
            self.number_text.value = plural(size, noun)
        self.auto.html = button(
            "Auto",
            "auto",
            class_="fca-link",
            title="Let the explorer choose the support",
            disabled=settings.kind not in settings.asked,
        )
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
        if self.state.settings.view == FINDINGS:
            return
        overview = self.state.lattices.overview(self.state.settings.restriction)
        if overview is not self._plotted:
            self.plot.html = _sparkline(overview.supports, overview.minsupp)
            self._plotted = overview
