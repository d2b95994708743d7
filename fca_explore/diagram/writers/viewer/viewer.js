// Pan, zoom, fit and hover for the diagram in a container. Its SVG may be swapped at any time.
//
// options.wheel:   true to zoom on every wheel turn; otherwise only with Ctrl or a pinch,
//                  so that a notebook still scrolls.
// options.magnify: the most that fitting enlarges a small diagram.
// options.resized: is told the container's width and height.
// options.moved:   lets nodes be dragged, and is told the key and the place in Python's coordinates.
//
// A click that ends a drag, or that only opens a box, has its default prevented.

const OPENING_MS = 220;
const MOST_ANIMATED = 300;
const ARROW_KEYS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
const RULES = `
  svg.fca-viewed .fca-edge { stroke-width: calc(1.2px * var(--fca-ink)); }
  svg.fca-viewed .fca-bundle { stroke-width: calc(3px * var(--fca-ink)); }
  svg.fca-viewed .fca-traced .fca-bundle { stroke: var(--jp-brand-color1, #1f6fc4); stroke-opacity: 1; stroke-width: 2.5; }
  svg.fca-viewed .fca-shaft { stroke-width: calc(1.9px * var(--fca-ink)); }
  svg.fca-viewed .fca-node, svg.fca-viewed .fca-named, svg.fca-viewed .fca-hollow { stroke-width: calc(1.4px * var(--fca-ink)); }
  svg.fca-viewed .fca-distant:not(.fca-lit, .fca-chosen) > * { opacity: 0.45; }
  svg.fca-viewed .fca-leader { stroke-dasharray: none; stroke-width: 1.1; }
  svg.fca-viewed .fca-sketch { fill: none; stroke: #8f9bab; }
  svg.fca-viewed .fca-ghosts { pointer-events: none; }
  svg.fca-viewed .fca-frame { outline: none; }
  svg.fca-viewed .fca-frame:not([role]) { pointer-events: none; }
  svg.fca-viewed .fca-frame[aria-expanded="false"] { cursor: zoom-in; }
  svg.fca-viewed .fca-frame:is([aria-expanded="false"]:hover, :focus-visible) .fca-box {
    stroke: var(--jp-brand-color1, #1f6fc4); stroke-opacity: 1; stroke-width: 2;
  }`;
const sheets = new WeakMap(); // an SVG can be read only once, but may be shown again

const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

// Swapping a stylesheet restyles the whole page, so each is added once and stays.
function keepRules(rules) {
  if ([...document.head.querySelectorAll("style[data-fca]")].some((style) => style.textContent === rules)) return;
  document.head.prepend(write(Object.assign(document.createElement("style"), { textContent: rules }), { "data-fca": "" }));
}

// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
function attachViewer(container, options = {}) {
  let svg = null;
  let sheet = null;
  let whole = null; // the view that shows everything, or the open box
  let view = null;
  let painted = null; // the view that the SVG holds
  let fitted = true;
  let graph = null;
  let hovered = null;
  let drag = null;
  let pressed = null;
  let settling = 0;
  let frame = 0;
  let gliding = null;

  // Asking for the container's size after a swap would lay the new picture out twice.
  let room = [container.clientWidth, container.clientHeight];

  // The CSS transform under which the painted view looks like another.
  function transformTo({ sx, sy, ox, oy }) {
    const [a, d] = [sx / painted.sx, sy / painted.sy];
    return `matrix(${a}, 0, 0, ${d}, ${ox - a * painted.ox}, ${oy - d * painted.oy})`;
  }

  function lay() {
    clearTimeout(settling);
    cancelAnimationFrame(frame);
    sheet.lay(view);
    Object.assign(svg.style, { transform: "", willChange: "", transformOrigin: "0 0" });
    painted = view;
  }

  function paint() {
    if (!svg) return;
    lay();
    draw(sheet.parts);
  }

  // Of a large picture the browser only moves pixels it has; it repaints when the hand rests.
  function glance(next) {
    [view, fitted] = [next, false];
    clearTimeout(settling);
    cancelAnimationFrame(frame);
    if (sheet.parts.nodes.size <= CROWDED) {
      frame = requestAnimationFrame(paint);
      return;
    }
    Object.assign(svg.style, { willChange: "transform", transform: transformTo(view) });
    if (!drag) settling = setTimeout(paint, 150);
  }

  // The view after zooming about a point on the canvas.
  function zoomed(wanted, [x, y] = middleOf(sheet.free)) {
    const least = (whole.sx / view.sx) * (sheet.open ? 0.1 : 0.4);
    const factor = clamp(wanted, Math.min(least, 1), Math.max(8 / Math.min(view.sx, view.sy), 1));
    return { sx: view.sx * factor, sy: view.sy * factor, ox: x + (view.ox - x) * factor, oy: y + (view.oy - y) * factor };
  }

  function readGraph() {
    const [up, down] = [new Map(), new Map()];
    const add = (map, from, to) => (map.get(from) ?? map.set(from, []).get(from)).push(to);
    const link = (upper, lower) => {
      add(up, lower, upper);
      add(down, upper, lower);
    };
    for (const { upper, lower } of sheet.parts.edges) link(upper.key, lower.key);
    for (const { dataset } of svg.querySelectorAll("[data-parents]")) {
      for (const upper of dataset.parents.split(" ")) link(upper, dataset.key);
    }
    return { up, down };
  }

  function reach(key, neighbours) {
    const found = new Set([key]);
    for (const next of found) for (const other of neighbours.get(next) ?? []) found.add(other);
    return found;
  }

  // Light up a node's filter and ideal; null puts the light out.
  function highlight(key) {
    if (!svg || key === hovered) return;
    hovered = key;
    svg.classList.toggle("fca-lighting", key !== null);
    graph ??= readGraph();
    const sets = key === null ? [] : [reach(key, graph.up), reach(key, graph.down)];
    for (const element of svg.querySelectorAll("[data-key], [data-upper]")) {
      const { key: own, upper = own, lower = own } = element.dataset;
      element.classList.toggle("fca-lit", sets.some((set) => set.has(upper) && set.has(lower)));
    }
  }

  function takeUp(found) {
    const open = sheet?.open?.key;
    gliding?.stop();
    [svg, graph, hovered, gliding, drag] = [found, null, null, null, null];
    if (svg && !sheets.has(svg)) sheets.set(svg, new Sheet(svg, sheet));
    sheet = sheets.get(svg);
    if (sheet) sheet.open = sheet.boxes?.all.get(open);
    if (open && !sheet?.open) fitted = true;
  }

  // A fitted view stays fitted.
  function aim() {
    whole = sheet.fit(room.map((length, axis) => length || sheet.parts.whole[2 + axis]), options.magnify ?? 1.25);
    if (fitted) view = whole;
    else if (sheet.parts.cards.length) view = { ...view, sy: view.sx };
  }

  // Paint the container's SVG anew. If it is the same one, that takes `duration` milliseconds.
  function refresh(duration = 0) {
    const found = container.querySelector("svg.fca-diagram");
    const before = found === svg && view;
    if (found !== svg) takeUp(found);
    if (!svg) return;
    aim();
    paint();
    if (duration && before && !isCalm()) svg.animate({ transform: [transformTo(before), "none"] }, { duration, easing: "ease-in-out" });
  }

  // Put an element in the container. If it is a diagram, the nodes glide to their new places.
  // `heirs` has, for a key that only one of the pictures has, the key that stands for it in the other.
  function replace(element, { heirs = {}, refit = false } = {}) {
    const [before, style] = [sheet?.parts, element.querySelector("style")];
    if (style) keepRules(element.removeChild(style).textContent);
    takeUp(element.matches("svg.fca-diagram") ? element : null);
    if (svg) {
      const sizes = [sheet.parts, before ?? sheet.parts].map(({ nodes }) => nodes.size);
      // A view zoomed into one picture shows little of a very different one.
      if (refit || Math.max(...sizes) > 2 * Math.min(...sizes)) [sheet.open, fitted] = [null, true];
      aim();
      lay();
      if (before && !isCalm() && Math.max(...sizes) <= MOST_ANIMATED) gliding = new Glide(before, sheet.parts, heirs);
      else draw(sheet.parts);
    }
    container.replaceChildren(element); // last, since changes cost less off the page
  }

  // Show one box of a nested diagram; without one, everything.
  function enlarge(box, duration = OPENING_MS) {
    if (sheet) sheet.open = box;
    fitted = true;
    refresh(duration);
  }

  const fit = (duration = 0) => enlarge(null, duration);

  function zoom(factor) {
    if (!svg) return;
    [view, fitted] = [zoomed(factor), false];
    paint();
  }

  // Bring a node into sight, with its box enlarged if it has one.
  function show(key) {
    const node = sheet?.parts.nodes.get(key);
    if (!node) return;
    if (node.box && node.box !== sheet.open) return enlarge(node.box);
    const { left, top, width, height } = sheet.free;
    const [[x, y], [w, h]] = [node.at, node.half];
    const [dx, dy] = [clamp(x, left + w, left + width - w) - x, clamp(y, top + h, top + height - h) - y];
    if (!dx && !dy) return;
    [view, fitted] = [{ ...view, ox: view.ox + dx + 8 * Math.sign(dx), oy: view.oy + dy + 8 * Math.sign(dy) }, false];
    paint();
  }

  // The key that an arrow key leads to: up and down follow the lines. Without a start, the top's.
  function neighbour(key, direction) {
    const { nodes, edges, arrows } = sheet.parts;
    const [from, all] = [nodes.get(key), [...nodes.values()]];
    if (!from) return all.sort((a, b) => a.at[1] - b.at[1])[0]?.key;
    const [own, other] = direction[1] < 0 ? ["lower", "upper"] : ["upper", "lower"];
    const linked = [...edges, ...arrows].filter((line) => line[own] === from).map((line) => line[other]);
    return nearest(direction[1] && linked.length ? linked : all, from, direction, ({ at }) => at)?.key ?? key;
  }

  // Python has the last word; this only keeps the preview between parents and children.
  function displace(node, dx, dy) {
    gliding?.finish();
    const attached = partsAt(sheet.parts, [node]);
    Object.assign(node, { dx, dy });
    for (const { upper, lower } of [...attached.edges, ...attached.arrows]) {
      if (lower === node) node.dy = Math.max(node.dy, upper.at[1] + 12 - node.at[1]);
      else node.dy = Math.min(node.dy, lower.at[1] - 12 - node.at[1]);
    }
    draw(attached);
  }

  function release() {
    const { node, moved } = drag ?? {};
    drag = null;
    if (moved && node) options.moved(node.key, node.home[0] + node.dx / view.sx, node.home[1] + node.dy / view.sy);
    else if (moved) paint();
  }

  function pointOf(event) {
    const { left, top } = container.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  const on = (type, handle) => container.addEventListener(type, (event) => svg && handle(event), { passive: false });
  const travelled = (event) => pressed && Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) >= 4;
  const onPaper = (event) => event.target === container || svg.contains(event.target);
  on("pointerdown", (event) => {
    pressed = { x: event.clientX, y: event.clientY };
    const node = sheet.parts.nodes.get(event.target.closest(NODES)?.dataset.key);
    if (event.button === 0 && onPaper(event) && (!node || options.moved)) drag = { node, from: view, moved: false };
  });
  on("pointermove", (event) => {
    if (!event.buttons) release();
    if (!drag || !(drag.moved || travelled(event))) return; // so that clicks still reach their target
    if (!drag.moved) container.setPointerCapture(event.pointerId);
    drag.moved = true;
    const [dx, dy] = [event.clientX - pressed.x, event.clientY - pressed.y];
    if (drag.node) displace(drag.node, dx, dy);
    else glance({ ...drag.from, ox: drag.from.ox + dx, oy: drag.from.oy + dy });
  });
  on("pointerup", release);
  on("pointercancel", release);
  on("wheel", (event) => {
    if (!options.wheel && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const turn = clamp(event.deltaY * (event.deltaMode ? 30 : 1), -40, 40);
    glance(zoomed(Math.exp(-turn / 160), pointOf(event)));
  });
  on("pointerover", (event) => drag || highlight(event.target.closest(NODES)?.dataset.key ?? null));
  on("pointerover", (event) => sheet.boxes?.trace(sheet.boxes.at(pointOf(event))));
  on("pointerleave", () => {
    highlight(null);
    sheet.boxes?.trace(null);
  });
  on("click", (event) => {
    if (travelled(event)) return event.preventDefault();
    if (!sheet.boxes || event.detail > 1 || !onPaper(event) || event.target.closest(".fca-inner-legend")) return;
    const named = sheet.parts.nodes.get(event.target.closest("[data-key]")?.dataset.key);
    const box = named?.box ?? sheet.boxes.at(pointOf(event));
    if (box ? box === sheet.open : !sheet.open || event.target.closest(".fca-arrow, .fca-label")) return;
    // Only a click on a cell itself means anything more to the page.
    if (!event.target.closest(NODES)) event.preventDefault();
    enlarge(box);
  });
  // Tab reaches one box, and the arrow keys the others.
  on("keydown", (event) => {
    if (!sheet.boxes || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    const box = sheet.boxes.all.get(event.target.closest(".fca-frame")?.dataset.top);
    if (event.key === "Escape" && sheet.open) fit(OPENING_MS);
    else if (box && (event.key === "Enter" || event.key === " ")) enlarge(box === sheet.open ? null : box);
    else if (box && ARROW_KEYS[event.key]) {
      const next = sheet.boxes.beside(box, ARROW_KEYS[event.key]);
      for (const { element } of sheet.boxes.all.values()) element.setAttribute("tabindex", element === next.element ? 0 : -1);
      if (sheet.open) enlarge(next);
      next.element.focus({ preventScroll: true });
    } else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  });

  keepRules(RULES);
  Object.assign(container.style, { overflow: "clip", touchAction: "none", userSelect: "none" });
  const swapped = () => container.querySelector("svg.fca-diagram") !== svg && refresh();
  new MutationObserver(swapped).observe(container, { childList: true, subtree: true });
  new ResizeObserver(() => {
    room = [container.clientWidth, container.clientHeight];
    refresh();
    options.resized?.(...room);
  }).observe(container);
  refresh();
  return { fit, zoom, refresh, replace, highlight, show, neighbour, directions: ARROW_KEYS, parts: () => sheet?.parts };
}
