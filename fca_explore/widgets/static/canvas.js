// The front end of canvas.Canvas: swaps pictures, and reports clicks, keys and drags.

const SETTLE_MS = 500;
const IDLE_MS = 2500;
const SIZE_STEP = 8;
const HELP =
  "Line diagram. Arrow keys walk between concepts, Shift and an arrow moves one, Enter opens it, " +
  "plus and minus zoom, 0 fits. In a nested diagram, Tab reaches the boxes, and Enter enlarges one.";

function render({ model, el }) {
  el.classList.add("fca-canvas");
  keepKeys(el);
  el.innerHTML = `<div class="fca-stage" tabindex="0" role="application" aria-label="${HELP}"></div>
    <div class="fca-zoom">
      <button type="button" title="Zoom in (+, or Ctrl and the wheel)">+</button>
      <button type="button" title="Zoom out (-)">−</button>
      <button type="button" title="Show the whole diagram (0)">Fit</button>
      <button type="button" title="Fill the screen, for a projector" aria-label="Full screen">⤢</button>
    </div>`;
  const stage = el.firstElementChild;
  const stillRule = el.appendChild(document.createElement("style"));
  const viewer = attachViewer(stage, { resized, moved: model.get("movable") && ((...move) => act(model, "move", ...move)) });
  const zooms = { "+": () => viewer.zoom(1.3), "-": () => viewer.zoom(1 / 1.3), 0: () => viewer.fit() };
  const fill = () => (document.fullscreenElement ? document.exitFullscreen() : el.closest(".fca-app").requestFullscreen());
  for (const [i, button] of el.querySelectorAll("button").entries()) button.onclick = zooms["+-0"[i]] ?? fill;
  let settling = 0;
  let idling = 0;

  function resized(...room) {
    const size = room.map((length) => length - (length % SIZE_STEP));
    if (!size.every(Boolean) || String(size) === String(model.get("size"))) return;
    model.set("size", size);
    model.save_changes();
  }

  // The rule goes with this view, so a page without the widget shows the still picture.
  function hideStill() {
    const still = `.fca-still[data-still="${model.get("still_name")}"]`;
    stillRule.textContent = `${still}, ${still} ~ p { display: none; }`;
  }

  function mark() {
    const { nodes = [], edges = [], arrows = [], labels = [] } = viewer.parts() ?? {};
    const [chosen, picked, ends] = [new Set(model.get("chosen")), new Set(model.get("picked")), model.get("chosen_arrow")];
    for (const [key, { element }] of nodes) {
      element.classList.toggle("fca-chosen", chosen.has(key));
      element.classList.toggle("fca-picked", picked.has(key));
    }
    for (const { element, upper, lower } of [...edges, ...arrows, ...labels.filter(({ arrow }) => arrow)]) {
      element.classList.toggle("fca-chosen", upper.key === ends[0] && lower.key === ends[1]);
    }
  }

  // A new still picture keeps both kernel and page busy, so it waits until the user is not.
  function awaitIdle() {
    clearTimeout(idling);
    idling = setTimeout(() => {
      idling = 0;
      act(model, "idle");
    }, IDLE_MS);
  }
  const busy = ({ target }) => idling && el.closest(".fca-app")?.contains(target) && awaitIdle();

  function show() {
    const focused = stage.contains(document.activeElement);
    const content = Object.assign(document.createElement("div"), { innerHTML: model.get("svg") });
    viewer.replace(content.firstElementChild ?? content, { heirs: model.get("heirs") });
    if (focused) stage.focus({ preventScroll: true }); // a box that had the focus is gone
    mark();
  }

  function change() {
    show();
    clearTimeout(settling);
    settling = setTimeout(() => act(model, "settled"), SETTLE_MS);
    awaitIdle();
  }

  const keyAt = (event) => event.target.closest("[data-key]")?.dataset.key;
  let clicked = null;
  let typed = { until: 0 };
  stage.addEventListener("pointerdown", () => (typed = { until: 0 }));
  stage.addEventListener("click", (event) => {
    if (event.defaultPrevented) return;
    if ((event.shiftKey || event.ctrlKey || event.metaKey) && keyAt(event)) return act(model, "pick", keyAt(event));
    clicked = keyAt(event);
    const arrow = event.target.closest("[data-upper]:not(.fca-edge)")?.dataset;
    if (arrow) act(model, "choose_arrow", arrow.upper, arrow.lower);
    else act(model, "choose", keyAt(event) ?? null);
  });
  // The first click may open a panel and move the node, so the second counts wherever it lands.
  function secondClick(event) {
    if (event.detail === 2 && clicked) {
      event.stopPropagation();
      event.preventDefault();
      act(model, "open", clicked);
    }
    clicked = null;
  }
  const leaving = new AbortController();
  const onPage = (type, handle) => document.addEventListener(type, handle, { capture: true, signal: leaving.signal });
  onPage("click", secondClick);
  for (const type of ["keydown", "pointerdown"]) onPage(type, busy);
  stage.addEventListener("keydown", (event) => {
    const picture = viewer.parts();
    if (!picture || event.ctrlKey || event.metaKey || event.altKey) return;
    // Keys can come faster than Python answers, so each starts from where the last one ended.
    if (event.timeStamp > typed.until) typed = { key: model.get("chosen")[0] };
    typed.until = event.timeStamp + SETTLE_MS;
    const [{ key }, direction] = [typed, viewer.directions[event.key]];
    const node = picture.nodes.get(key);
    if (direction && event.shiftKey) {
      if (!node) return;
      typed.place = (typed.place ?? node.home).map((at, axis) => at + 10 * direction[axis]);
      act(model, "move", key, ...typed.place);
    } else if (direction) {
      [typed.key, typed.place] = [viewer.neighbour(key, direction), null];
      viewer.show(typed.key);
      act(model, "choose", typed.key ?? null);
    } else if (event.key === "Enter" && node && !event.shiftKey) act(model, "open", key);
    else if (event.key === " " && node) act(model, "pick", key);
    else if (event.key === "Escape" && node) act(model, "choose", null);
    else if (zooms[event.key]) zooms[event.key]();
    else return;
    event.preventDefault();
    event.stopPropagation();
  });

  model.on("change:serial", change);
  model.on("change:chosen", mark);
  model.on("change:picked", mark);
  model.on("change:chosen_arrow", mark);
  model.on("change:still_name", hideStill);
  hideStill();
  show();
  return () => {
    clearTimeout(settling);
    clearTimeout(idling);
    leaving.abort();
  };
}

export default { initialize, render };
