// A nested diagram on screen: a readable header and a thumbnail in each box, and one legend.

const LABELLED_FROM = 0.5; // the scale of a box's diagram from which its figures show
const BESIDE_FROM = 480; // the canvas's width from which the legend stands at the side

// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
class Boxes {
  constructor(parts) {
    const { nodes, labels, frames, svg } = parts;
    this.parts = parts;
    this.all = new Map(frames.filter((frame) => frame.outer).map((frame) => [frame.node.key, { ...frame, key: frame.node.key, cells: new Map() }]));
    for (const node of nodes.values()) {
      node.box = this.all.get(node.element.dataset.box);
      const { cell } = node.element.dataset;
      if (!node.box.cells.has(cell)) node.box.cells.set(cell, node);
    }
    for (const label of labels.filter(({ side }) => side === "header")) {
      const own = frames.filter((frame) => frame.node === label.node);
      label.frame = own.findLast((frame) => frame.top < label.top);
      if (label.frame.outer) label.node.box.header = label;
    }
    this.names = labels.filter(({ side }) => side === "above");
    for (const [i, box] of [...this.all.values()].entries()) {
      box.title = box.element.querySelector("title").textContent;
      write(box.element, { role: "button", "aria-label": box.title, tabindex: i ? -1 : 0 });
      // Its diagram starts under its header, whose height changes on screen.
      const inner = frames.filter((frame) => !frame.outer && frame.node.box === box);
      box.start = Math.min(box.node.home[1] - 12, ...inner.map((frame) => frame.top - 4));
    }
    svg.setAttribute("role", "group");
    this.legend = add(svg, "g", { class: "fca-inner-legend" });
  }

  at([x, y]) {
    const inside = ({ shown: { left, top, width, height } }) => x >= left && x <= left + width && y >= top && y <= top + height;
    return [...this.all.values()].findLast(inside);
  }

  // Mark the thick lines of one box, or of none.
  trace(box) {
    for (const { element, upper, lower } of this.parts.links) {
      element.classList.toggle("fca-traced", upper.box !== lower.box && (upper.box === box || lower.box === box));
    }
  }

  beside(box, direction) {
    return nearest([...this.all.values()], box, direction, middleOf) ?? box;
  }

  // Draw the inner diagram once with its names, and return what is left of the area.
  explain(area, lettering, visible) {
    this.legend.replaceChildren();
    const cells = [...this.all.values().next().value.cells.values()];
    if (!visible || !this.names.length) return area;
    const [xs, ys] = [0, 1].map((axis) => cells.map((cell) => cell.home[axis]));
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    const [across, down] = [Math.max(...xs) - left, Math.max(...ys) - top];
    const size = Math.max(12.5 * lettering, LEAST_TEXT);
    const beside = area.width >= BESIDE_FROM;
    const width = beside ? Math.min(size * (across ? 13 + across / 16 : 10), clamp(0.27 * area.width, 156, 26 * size)) : area.width - 12;
    const names = this.names.map((label) => {
      const element = add(this.legend, "g");
      element.append(label.element.querySelector("title").cloneNode(true));
      const copy = { ...label, element, leader: null, lines: null };
      rewrap(copy, (Math.min(width * (across && label.node !== cells[0] ? 0.42 : 0.9), 14 * size) * 12.5) / size);
      return copy;
    });
    const head = 2.4 * size + (names[0].node === cells[0] ? (names[0].height * size) / 12.5 : 0) + 10;
    const height = Math.min(head + down * 0.13 * size + 2.5 * size, area.height * (beside ? 1 : 0.4) - 12);
    const panel = { left: 6, top: 6, width, height };
    const [sx, sy] = [Math.min((width * 0.58) / (across || 1), 2.5), (height - head - 2.5 * size) / (down || 1)];
    const place = ({ home }) => [6 + width / 2 + (home[0] - left - across / 2) * sx, 6 + head + (home[1] - top) * sy];
    const drawn = this.legend.insertBefore(add(this.legend, "g"), this.legend.firstChild);
    for (const style of ["fca-paper", "fca-box"]) add(drawn, "rect", { class: style, x: 6, y: 6, width, height, rx: 8 });
    const title = { class: "fca-note", x: 6 + width / 2, y: 6 + 1.4 * size, "text-anchor": "middle" };
    add(drawn, "text", title, "In every box").style.fontSize = `${size}px`;
    const own = new Set(cells);
    for (const { upper, lower } of this.parts.edges) {
      if (own.has(upper) && own.has(lower)) add(drawn, "polyline", { class: "fca-sketch", points: [upper, lower].map(place).join(" ") });
    }
    const [space, r] = [new Space({ ...panel, top: 6 + 1.9 * size, height: height - 1.9 * size }), cells.length > 30 ? 2.5 : 0.42 * size];
    const dots = new Map(cells.map((cell) => [cell, { at: place(cell), half: [r + 1, r + 1], dx: 0, dy: 0 }]));
    for (const [cell, dot] of dots) {
      const [cx, cy] = dot.at;
      add(drawn, "circle", { class: names.some(({ node }) => node === cell) ? "fca-named" : "fca-node", cx, cy, r });
      space.take(cx, cy, r, r, dot);
    }
    for (const name of names) letter(name, space, lettering, { node: dots.get(name.node) });
    names.forEach(drawLabel);
    return beside ? { ...area, left: width + 8, width: area.width - width - 8 } : { ...area, top: height + 8, height: area.height - height - 8 };
  }

  // Give each box its place, its header, and the view of its own diagram in what room is left.
  arrange(view, lettering, space, open) {
    for (const box of this.all.values()) {
      box.shown = mappedBox(view, box);
      const { shown } = box;
      let [top, header] = [shown.top + 2, box.header];
      if (header) {
        const scale = Math.max(lettering, LEAST_TEXT / fontSize(header.texts[0]));
        rewrap(header, Math.max(shown.width + 4, 48) / scale);
        const [w, h] = [(header.width * scale) / 2, (header.height * scale) / 2];
        // In a low box it rises over the rim, to leave the thumbnail its room.
        const [x, y] = [shown.left + shown.width / 2, shown.top + h + clamp(0.4 * shown.height - 2 * h, -0.13 * shown.height, 4)];
        const shift = [0, 0.15, -0.15, 0.3, -0.3].find((s) => space.holds(x + s * shown.width, y, w, h) && !space.meets(x + s * shown.width, y, w, h));
        const at = shift === undefined ? null : [x + shift * shown.width, y];
        showLabel(header, at, scale);
        if (at) space.take(...at, w, h);
        if (at) top = y + h + 1;
      }
      const spare = box === open ? Math.min(this.#namesOver(box) * lettering, shown.height / 3) : 0;
      const sy = Math.max(shown.top + shown.height - top - spare, 1) / (box.top + box.height - box.start);
      const sx = Math.min(view.sx, 2.6 * sy);
      box.view = { sx, sy, ox: middleOf(shown)[0] - sx * middleOf(box)[0], oy: top + spare - sy * box.start };
      box.labelled = box === open || Math.min(sx, sy) >= LABELLED_FROM * Math.max(lettering, 0.8);
      box.element.setAttribute("aria-expanded", box === open);
    }
  }

  #namesOver(box) {
    return this.names.find(({ node }) => node.element.dataset.cell === box.node.element.dataset.cell)?.height ?? 0;
  }

  // The inner names go to the `open` box, and the other labels stay in theirs.
  letter(space, lettering, open) {
    for (const label of this.parts.labels) {
      const { box } = label.node ?? label.arrow.upper;
      if (label === box.header) continue;
      if (label.side === "above") {
        const node = open?.cells.get(label.node.element.dataset.cell);
        if (node) label.element.dataset.key = node.key;
        if (node) letter(label, space, lettering, { node });
        else showLabel(label, null);
      } else if (label.frame) {
        this.#head(label, space, lettering);
      } else if (box.labelled || label.arrow?.lower.box.labelled) {
        letter(label, space, lettering, { reach: 30, within: label.arrow ? undefined : box.shown });
      } else showLabel(label, null);
    }
  }

  // The header of a box within a box.
  #head(label, space, lettering) {
    const { left, top, width, height } = mappedBox(label.node.box.view, label.frame);
    const scale = Math.max(lettering, label.least);
    const place = [left + width / 2, top + (label.height * scale) / 2, (label.width * scale) / 2, (label.height * scale) / 2];
    const fits = place[2] < 0.7 * width && place[3] < height / 4 && space.holds(...place) && !space.meets(...place);
    if (fits) space.take(...place);
    showLabel(label, fits ? place : null, scale);
  }
}
