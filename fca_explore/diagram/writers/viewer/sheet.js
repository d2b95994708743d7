// One picture on one canvas. A view {sx, sy, ox, oy} takes Python's coordinates to screen pixels.
// It stretches each axis on its own, which keeps the order, the crossings and parallel edges.

const MARGIN = 8;
const MOST_STRETCH = 3;
const BUTTONS = [150, 40]; // the room that they take in the top right corner
const CROWDED = 300;

const mapped = ({ sx, sy, ox, oy }, [x, y]) => [ox + sx * x, oy + sy * y];

function mappedBox(view, { left, top, width, height }) {
  const [x, y] = mapped(view, [left, top]);
  return { left: x, top: y, width: width * view.sx, height: height * view.sy };
}

// Items lie at a coordinate that scales, and reach from there by pixels that do not.
function extent(items, scale) {
  let [low, high] = [Infinity, -Infinity];
  for (const [at, before, after] of items) {
    low = Math.min(low, at * scale + before);
    high = Math.max(high, at * scale + after);
  }
  return [low, high];
}

function largestScale(items, room, most) {
  let [fits, fails] = [0, most];
  for (let turn = 0, scale = most; turn < 18 && fits < fails; turn++, scale = (fits + fails) / 2) {
    const [low, high] = extent(items, scale);
    if (high - low <= room) fits = scale;
    else fails = scale;
  }
  return Math.max(fits, 1e-3);
}

// The view that centres the items of both axes in an area. What is too high starts at its top.
function centred(axes, sx, sy, area) {
  const [[left, right], [top, bottom]] = [extent(axes[0], sx), extent(axes[1], sy)];
  const spare = Math.max((area.height - bottom + top) / 2, 2);
  return { sx, sy, ox: area.left + (area.width - left - right) / 2, oy: area.top + spare - top };
}

function corners(boxes) {
  return [
    boxes.flatMap(({ left, width }) => [[left, 0, 0], [left + width, 0, 0]]),
    boxes.flatMap(({ top, height }) => [[top, 0, 0], [top + height, 0, 0]]),
  ];
}

function around(boxes) {
  const [[left, right], [top, bottom]] = corners(boxes).map((items) => extent(items, 1));
  return { left, top, width: right - left, height: bottom - top };
}

// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
class Sheet {
  lettering = 1; // the scale of the labels, which zooming leaves alone
  open = null; // the box that is enlarged

  constructor(svg, before) {
    this.parts = readParts(svg);
    const cards = this.parts.cards.map(({ card }) => card);
    this.frame = cards.length ? around(before && this.#continues(before) ? [...cards, before.frame] : cards) : null;
    this.boxes = this.parts.frames.length ? new Boxes(this.parts) : null;
    this.footer = new Footer(svg);
    svg.classList.add("fca-viewed");
    svg.style.cssText += ";display:block;width:100%;height:100%;overflow:visible";
  }

  // More or fewer of the same cards keep their frame, so that those that stay do not move on screen.
  #continues(before) {
    const [fewer, more] = [before, this].map(({ parts }) => parts.nodes).sort((a, b) => a.size - b.size);
    const stays = ({ key, home }) => String(more.get(key)?.home) === String(home);
    return before.frame && fewer.size < more.size && [...fewer.values()].every(stays);
  }

  // Lay the footer and the legend out for a canvas, and return the view that shows the rest.
  fit(size, magnify) {
    const [{ cards, nodes, whole }, { boxes, footer, open }] = [this.parts, this];
    const natural = cards.length ? 0 : Math.min(size[0] / whole[2], size[1] / whole[3]);
    this.size = size;
    // A large screen is read from afar, however large the picture.
    this.lettering = Math.min(Math.max(natural, Math.min(size[0] / 1300, size[1] / 700), open ? 0.95 : 0), magnify);
    const hint = open ? `${open.title}. Esc or a click beside it shows all.` : "Click a box to enlarge it.";
    footer.flow(size, this.lettering, boxes ? `${hint} ${footer.words}` : footer.words);
    if (cards.length) return this.#fitCards(magnify);
    if (footer.height > size[1] / 4) footer.flow(size, this.lettering, boxes ? hint : "");
    if (!nodes.size) footer.flow([size[0], size[1] / 2], 1.2);
    this.area = { left: 0, top: 0, width: size[0], height: size[1] - footer.height };
    const area = boxes?.explain(this.area, this.lettering, !open) ?? this.area;
    this.free = area;
    if (!nodes.size) return { sx: 1, sy: 1, ox: 0, oy: 0 };
    if (this.#columnsAreTight(area)) for (const label of this.#inColumns) flatten(label);
    const axes = open ? corners([open]) : boxes ? this.#boxExtents() : this.#extents();
    const [margin, most, stretch] = open ? [22, 2.6 * magnify, 2.4] : [MARGIN, magnify, boxes ? 5 : MOST_STRETCH];
    const [sx, sy] = [area.width, area.height].map((room, axis) => largestScale(axes[axis], room - 2 * margin, most));
    return centred(axes, Math.min(sx, stretch * sy), Math.min(sy, stretch * sx), area);
  }

  // Cards are never shrunk until they cannot be read: the key goes first, and then one pans.
  #fitCards(magnify) {
    const [{ cards }, { size, footer }, { left, top, width, height }] = [this.parts, this, this.frame];
    const frame = { left: left - 5, top: top - 6, width: width + 10, height: height + 10 };
    const least = leastScale(cards.flatMap(({ card }) => card.texts));
    if (frame.height * least > size[1] - footer.height) footer.flow(size, this.lettering, "");
    this.free = this.area = { left: 0, top: 0, width: size[0], height: size[1] - footer.height };
    const scale = Math.max(Math.min(size[0] / frame.width, this.area.height / frame.height, magnify), least);
    return centred(corners([frame]), scale, scale, this.area);
  }

  get #inColumns() {
    return this.parts.labels.filter(({ side, node }) => (side === "left" || side === "right") && node.circles.length === 1);
  }

  #columnsAreTight(area) {
    return this.#inColumns.length > 0 && area.height / this.parts.whole[3] < 0.85;
  }

  #boxExtents() {
    const axes = corners([...this.boxes.all.values()]);
    for (const point of this.parts.links.flatMap(({ points }) => points)) axes[0].push([point[0], 0, 0]);
    return axes;
  }

  #extents() {
    const [{ nodes, labels, ticks }, axes] = [this.parts, [[], []]];
    const widest = Math.max(0, ...ticks.map(({ text }) => textWidth(text.textContent, this.#tickSize) + 12));
    for (const axis of [0, 1]) {
      const gutter = axis ? 0 : widest;
      for (const { home, radius } of nodes.values()) axes[axis].push([home[axis], -radius - gutter, radius]);
      for (const label of labels.filter(({ node }) => node)) {
        const scale = Math.max(this.lettering, label.least);
        const half = (scale * (axis ? label.height : label.width)) / 2;
        const beside = !axis && { left: -half - 10, right: half + 10 }[label.side];
        const middle = beside || clamp(scale * label.offset[axis], -half - 24, half + 24);
        // A label above or below its node can slide inwards.
        const most = this.size[axis] / (axis || beside ? 2.6 : 12);
        axes[axis].push([label.node.home[axis], Math.max(middle - half, -most) - gutter, Math.min(middle + half, most)]);
      }
    }
    return axes;
  }

  get #tickSize() {
    return Math.max(FONT_SIZES["fca-note"] * this.lettering, LEAST_TEXT);
  }

  // The scale of circles and lines: they shrink with a crowded picture, but never outgrow labels.
  #ink({ sx, sy }) {
    const scale = Math.min(Math.sqrt(sx * sy), 1.4 * sx, 1.4 * sy);
    return clamp(Math.max(scale, scale ** 0.62), 0.3, Math.max(this.lettering, 1));
  }

  // Give every part its place. Those that can move are yet to be drawn there.
  lay(view) {
    const { svg, paper, nodes, labels, shades } = this.parts;
    const [[width, height], { boxes, lettering, open }] = [this.size, this];
    const [space, ink] = [new Space(this.free), this.#ink(view)];
    svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    svg.style.setProperty("--fca-ink", this.parts.cards.length ? 1 : Math.max(ink, 0.4).toFixed(1));
    write(paper, { x: 0, y: 0, width, height });
    boxes?.arrange(view, lettering, space, open);
    space.take(width - BUTTONS[0] / 2, BUTTONS[1] / 2, BUTTONS[0] / 2, BUTTONS[1] / 2, "buttons");
    for (const node of nodes.values()) {
      this.#layNode(node, node.box?.view ?? view);
      if (!node.card && space.holds(...node.at)) space.take(...node.at, ...node.half, node);
    }
    this.#layLines(view);
    for (const { shape, ends, width } of shades) {
      write(shape, { d: ends.map((end, i) => "ML"[i % 2] + mapped(view, end)).join(""), "stroke-width": width * ink });
    }
    this.#layAxis(view, space);
    const reach = nodes.size > CROWDED ? 30 : Infinity;
    if (boxes) boxes.letter(space, lettering, open);
    else for (const label of labels) letter(label, space, lettering, { reach });
  }

  #layNode(node, view) {
    const { card, home, radius } = node;
    node.at = mapped(view, home);
    node.ink = card ? view.sx : this.#ink(view);
    node.half = card ? [(card.width * view.sx) / 2, (card.height * view.sx) / 2] : [radius * node.ink + 0.4, radius * node.ink + 0.4];
    node.roomy = Math.min(view.sx, view.sy) >= 0.75 * Math.max(this.lettering, 0.8);
    for (const text of card?.texts ?? []) reveal(text, fontSize(text) * view.sx >= 10);
  }

  #layLines(view) {
    const { edges, links, arrows, frames } = this.parts;
    for (const edge of edges) edge.track = edge.upper.card ? edge.points.map((point) => mapped(view, point)) : [edge.upper.at, edge.lower.at];
    for (const { shape, element, upper, points } of links) {
      const own = element.dataset.level === "0" ? view : upper.box.view;
      shape.setAttribute("points", written(points.map((point) => mapped(own, point))));
    }
    for (const frame of frames) {
      const { left, top, width, height } = mappedBox(frame.outer ? view : frame.node.box.view, frame);
      write(frame.shape, { x: left, y: top, width, height, rx: Math.min(10, width / 7, height / 7) });
    }
    for (const arrow of arrows) {
      const { upper, lower, points, element } = arrow;
      // Each box has a view of its own, so an arc between two of them would avoid nothing.
      const between = upper.box !== lower.box;
      const bends = between ? [] : points.slice(1, -1).map((point) => mapped(upper.box?.view ?? view, point));
      if (between) element.classList.toggle("fca-distant", !upper.box.labelled && !lower.box.labelled);
      arrow.track = [upper.at, ...bends, lower.at];
    }
  }

  #layAxis(view, space) {
    const size = this.#tickSize;
    for (const { text, rule, y } of this.parts.ticks) {
      const [level, width] = [mapped(view, [0, y])[1], textWidth(text.textContent, size)];
      const place = [MARGIN + width / 2, level, width / 2, 0.65 * size];
      const fits = space.holds(...place) && !space.meets(...place);
      if (fits) space.take(...place);
      for (const element of [text, rule]) reveal(element, fits);
      write(text, { x: MARGIN, y: level + BASELINE * size }).style.fontSize = `${size}px`;
      rule.setAttribute("points", `${MARGIN + width + 5},${level} ${this.size[0] - MARGIN},${level}`);
    }
  }
}
