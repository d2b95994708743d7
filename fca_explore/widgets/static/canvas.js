// The front end of canvas.Canvas: swaps pictures, and reports clicks, keys and drags.

const SETTLE_MS = 500;
const SIZE_STEP = 8;
const HELP =
  "Line diagram. Arrow keys walk between concepts, Shift and an arrow moves one, Enter opens it, " +
  "plus and minus zoom, 0 fits. In a nested diagram, Tab reaches the boxes, and Enter enlarges one.";
const DIRECTIONS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

// Up and down follow the edges; left and right take the nearest node on that side.
function neighbour(picture, key, [dx, dy]) {
  const from = picture.nodes.get(key);
  if (!from) return [...picture.nodes].sort(([, a], [, b]) => a.y - b.y)[0]?.[0];
  const [own, other] = dy < 0 ? ["lower", "upper"] : ["upper", "lower"];
  const linked = picture.parts.filter((part) => part.line && part[own] === key).map((part) => part[other]);
  const offset = (k) => [picture.nodes.get(k).x - from.x, picture.nodes.get(k).y - from.y];
  const distance = (k) => Math.hypot(offset(k)[0], offset(k)[1] * (dx ? 6 : 1));
  return (dy && linked.length ? linked : [...picture.nodes.keys()])
    .filter((k) => offset(k)[0] * dx + offset(k)[1] * dy > 0)
    .sort((a, b) => distance(a) - distance(b))[0];
}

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
  const sheet = el.appendChild(document.createElement("style"));
  const stillRule = el.appendChild(document.createElement("style"));
  const viewer = attachViewer(stage, { resized });
  const zooms = { "+": () => viewer.zoom(1.3), "-": () => viewer.zoom(1 / 1.3), 0: () => viewer.fit() };
  const fill = () => (document.fullscreenElement ? document.exitFullscreen() : el.closest(".fca-app").requestFullscreen());
  for (const [i, button] of el.querySelectorAll("button").entries()) button.onclick = zooms["+-0"[i]] ?? fill;
  let picture = null;
  let gliding = null;
  let settling = 0;
  let drag = null;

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
    const [chosen, [upper, lower]] = [new Set(model.get("chosen")), model.get("chosen_arrow")];
    for (const [key, { element }] of picture?.nodes ?? []) {
      element.classList.toggle("fca-chosen", chosen.has(key));
      element.classList.toggle("fca-picked", model.get("picked").includes(key));
    }
    for (const part of picture?.parts ?? []) {
      if (part.upper !== part.lower) part.element.classList.toggle("fca-chosen", part.upper === upper && part.lower === lower);
    }
  }

  function show() {
    const before = picture;
    gliding?.stop();
    const focused = stage.contains(document.activeElement);
    // Swapping a stylesheet restyles the whole notebook, so the diagrams' constant one stays put.
    stage.innerHTML = model.get("svg").replace(/<style>(.*?)<\/style>/s, (_, rules) => {
      if (!sheet.textContent) sheet.textContent = rules;
      return "";
    });
    if (focused) stage.focus({ preventScroll: true }); // a box that had the focus is gone
    const svg = stage.querySelector("svg");
    [picture, gliding, drag] = [svg && readPicture(svg), null, null];
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const animated = before && picture && !calm && Math.max(before.nodes.size, picture.nodes.size) <= MOST_ANIMATED;
    if (animated) gliding = glide(before, picture, model.get("heirs"));
    mark();
    // A view zoomed into one picture shows little of a very different one.
    const growth = before && picture ? picture.nodes.size / before.nodes.size : 1;
    if (growth > 2 || growth < 0.5) viewer.fit();
    else viewer.refresh();
    clearTimeout(settling);
    if (before) settling = setTimeout(() => act(model, "settled"), SETTLE_MS);
  }

  const keyAt = (event) => event.target.closest(`${NODE_SELECTOR}, .fca-label`)?.dataset.key;
  let pressed = null;
  let clicked = null;
  let typed = { until: 0 };
  stage.addEventListener("pointerdown", (event) => {
    [pressed, typed] = [{ x: event.clientX, y: event.clientY }, { until: 0 }];
    const key = event.target.closest(NODE_SELECTOR)?.dataset.key;
    if (!key || event.button || !model.get("movable")) return;
    const parts = picture.parts.filter(({ upper, lower }) => upper === key || lower === key);
    drag = { key, parts, node: picture.nodes.get(key), moved: false };
  });
  const travelled = (event) => pressed && Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) >= 4;
  stage.addEventListener("pointermove", (event) => {
    if (!drag || !event.buttons || !(drag.moved || travelled(event))) return;
    if (!drag.moved) {
      gliding?.finish();
      stage.setPointerCapture(event.pointerId);
    }
    drag.moved = true;
    const x = drag.node.x + event.clientX - pressed.x;
    let y = drag.node.y + event.clientY - pressed.y;
    // Python has the last word; this only keeps the preview between parents and children.
    for (const { line, upper, lower } of drag.parts) {
      if (line && lower === drag.key) y = Math.max(y, picture.nodes.get(upper).y + 12);
      if (line && upper === drag.key) y = Math.min(y, picture.nodes.get(lower).y - 12);
    }
    Object.assign(drag.node, { dx: x - drag.node.x, dy: y - drag.node.y });
    displace(picture, 1, drag.parts);
  });
  stage.addEventListener("pointerup", () => {
    const { key, node, moved } = drag ?? {};
    if (moved) act(model, "move", key, ...viewer.shifted(key, node.dx, node.dy));
    drag = null;
  });
  stage.addEventListener("click", (event) => {
    if (travelled(event) || event.defaultPrevented) return;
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
  document.addEventListener("click", secondClick, true);
  stage.addEventListener("keydown", (event) => {
    if (!picture || event.ctrlKey || event.metaKey || event.altKey) return;
    // Keys can come faster than Python answers, so each starts from where the last one ended.
    if (event.timeStamp > typed.until) typed = { key: model.get("chosen")[0] };
    typed.until = event.timeStamp + SETTLE_MS;
    const [{ key }, direction] = [typed, DIRECTIONS[event.key]];
    const node = picture.nodes.get(key);
    if (direction && event.shiftKey) {
      if (!node) return;
      typed.place = (typed.place ?? node.home).map((at, axis) => at + 10 * direction[axis]);
      act(model, "move", key, ...typed.place);
    } else if (direction) {
      [typed.key, typed.place] = [neighbour(picture, key, direction) ?? key, null];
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

  model.on("change:serial", show);
  model.on("change:chosen", mark);
  model.on("change:picked", mark);
  model.on("change:chosen_arrow", mark);
  model.on("change:still_name", hideStill);
  hideStill();
  show();
  return () => {
    gliding?.stop();
    clearTimeout(settling);
    document.removeEventListener("click", secondClick, true);
  };
}

export default { initialize, render };
