// Pan, zoom, fit and hover for the line diagram in a container. Its SVG may be swapped at any time.
//
// options.wheel:   true to zoom on every wheel turn; otherwise only with Ctrl or a pinch,
//                  so that a notebook still scrolls.
// options.magnify: the most that fitting enlarges a small diagram.
// biome-ignore lint/correctness/noUnusedVariables: for the script that is appended to this one
function attachViewer(container, options = {}) {
  const NODES = ".fca-concept, .fca-unrealised";
  const magnify = options.magnify ?? 1.25;
  let svg = null;
  let bounds = null; // of the whole picture
  let view = null; // {x, y, scale}: the point in the middle, and screen pixels per unit
  let painted = null; // the view that the viewBox holds
  let fitted = true;
  let graph = null;
  let hovered = null;
  let drag = null;
  let settling = 0;

  // Asking for the container's size after a swap would lay the new picture out twice.
  let room = [container.clientWidth, container.clientHeight];
  const size = () => [room[0] || bounds.width, room[1] || bounds.height];

  function fitting() {
    const [width, height] = size();
    const scale = Math.min(width / bounds.width, height / bounds.height, magnify);
    return { x: bounds.x + bounds.width / 2, y: bounds.y + bounds.height / 2, scale };
  }

  // The CSS transform under which the painted view looks like another.
  function transformTo(other) {
    const [dx, dy] = [(painted.x - other.x) * other.scale, (painted.y - other.y) * other.scale];
    return `translate(${dx}px, ${dy}px) scale(${other.scale / painted.scale})`;
  }

  function paint() {
    clearTimeout(settling);
    const [width, height] = size().map((length) => length / view.scale);
    svg.setAttribute("viewBox", `${view.x - width / 2} ${view.y - height / 2} ${width} ${height}`);
    svg.style.transform = svg.style.willChange = "";
    painted = view;
  }

  // During a gesture the browser only moves pixels it has; it repaints when the hand rests.
  function glance(next) {
    [view, fitted] = [next, false];
    svg.style.willChange = "transform";
    svg.style.transform = transformTo(view);
    clearTimeout(settling);
    if (!drag) settling = setTimeout(paint, 150);
  }

  // The view after zooming about a point, given in screen pixels from the middle.
  function zoomed(factor, dx = 0, dy = 0) {
    const scale = Math.min(Math.max(view.scale * factor, fitting().scale / 4), 12);
    const shift = 1 / view.scale - 1 / scale;
    return { x: view.x + dx * shift, y: view.y + dy * shift, scale };
  }

  function readGraph() {
    const [up, down] = [new Map(), new Map()];
    const add = (map, from, to) => (map.get(from) ?? map.set(from, []).get(from)).push(to);
    const link = (upper, lower) => {
      add(up, lower, upper);
      add(down, upper, lower);
    };
    for (const { dataset } of svg.querySelectorAll(".fca-edge")) link(dataset.upper, dataset.lower);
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

  // Take up a new SVG. A fitted view stays fitted, and glides there in `duration` milliseconds.
  function refresh(duration = 0) {
    const found = container.querySelector("svg.fca-diagram");
    if (found !== svg) {
      [svg, graph, hovered] = [found, null, null];
      if (!svg) return;
      svg.dataset.bounds ??= svg.getAttribute("viewBox");
      const [x, y, width, height] = svg.dataset.bounds.split(" ").map(Number);
      bounds = { x, y, width, height };
      svg.style.cssText += ";display:block;width:100%;height:100%;overflow:visible";
    }
    if (!svg) return;
    const before = view;
    if (fitted) view = fitting();
    paint();
    if (duration && before) {
      svg.animate({ transform: [transformTo(before), "none"] }, { duration, easing: "ease-in-out" });
    }
  }

  function fit(duration = 0) {
    fitted = true;
    refresh(duration);
  }

  function zoom(factor) {
    if (!svg) return;
    [view, fitted] = [zoomed(factor), false];
    paint();
  }

  function release() {
    if (drag?.moved) paint();
    drag = null;
  }

  const on = (type, handle) =>
    container.addEventListener(type, (event) => svg && handle(event), { passive: false });
  on("pointerdown", (event) => {
    const onPaper = event.target === container || svg.contains(event.target);
    if (event.button === 0 && onPaper && !event.target.closest(NODES)) {
      drag = { x: event.clientX, y: event.clientY, from: view, moved: false };
    }
  });
  on("pointermove", (event) => {
    if (!event.buttons) release();
    if (!drag) return;
    const [dx, dy, { x, y, scale }] = [event.clientX - drag.x, event.clientY - drag.y, drag.from];
    if (!drag.moved && Math.hypot(dx, dy) < 4) return; // so that clicks still reach their target
    if (!drag.moved) container.setPointerCapture(event.pointerId);
    drag.moved = true;
    glance({ x: x - dx / scale, y: y - dy / scale, scale });
  });
  on("pointerup", release);
  on("pointercancel", release);
  on("wheel", (event) => {
    if (!options.wheel && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { left, top, width, height } = container.getBoundingClientRect();
    const turn = Math.min(Math.max(event.deltaY * (event.deltaMode ? 30 : 1), -40), 40);
    const [dx, dy] = [event.clientX - left - width / 2, event.clientY - top - height / 2];
    glance(zoomed(Math.exp(-turn / 160), dx, dy));
  });
  on("pointerover", (event) => drag || highlight(event.target.closest(NODES)?.dataset.key ?? null));
  on("pointerleave", () => highlight(null));

  Object.assign(container.style, { overflow: "hidden", touchAction: "none", userSelect: "none" });
  const swapped = () => container.querySelector("svg.fca-diagram") !== svg && refresh();
  new MutationObserver(swapped).observe(container, { childList: true, subtree: true });
  new ResizeObserver(() => {
    room = [container.clientWidth, container.clientHeight];
    refresh();
  }).observe(container);
  refresh();
  return { fit, zoom, refresh, highlight };
}
