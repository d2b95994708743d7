// Labels keep their size on screen. Each takes the best free place near its node, or gives way.

const CELL = 40;
const LINE_HEIGHT = 1.18;
const BASELINE = 0.35; // from the middle of a line down to its baseline, in em
const CLEAR = 6; // how near a label without a leader may come to another node
const REACHES = [6, 13, 21, 30, 44, 60, 80, 104];
const ALONG = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74];
// Steps across and towards the label's own side, in units that just clear the node.
const NEAR = [[0, 1], [0.5, 1], [-0.5, 1], [0.85, 1], [-0.85, 1], [1, 0.6], [-1, 0.6], [1, 0], [-1, 0]];
// Further out, on a leader: each step with what it costs, as if it were so many pixels longer.
const LED = [[0, 1, 0], [0.5, 1, 3], [0.9, 1, 10], [1, 0.9, 40], [1, 0, 60], [0, -1, 28], [0.6, -1, 32]];
const FAR = LED.flatMap(([a, b, cost]) => [...new Set([a, -a])].flatMap((side) => REACHES.map((far) => ({ step: [side, b], far, cost: cost + far }))));
FAR.sort((a, b) => a.cost - b.cost);
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `100px ${FONT_FAMILY}`;

const textWidth = (words, size) => (ruler.measureText(words).width * size) / 100;

function wrapped(words, size, limit) {
  const lines = [];
  for (const word of words.split(/ |(?<=\/)/)) {
    const longer = lines.length && lines.at(-1) + (lines.at(-1).endsWith("/") ? "" : " ") + word;
    if (longer && textWidth(longer, size) <= limit) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

// Write a tag anew, tightly.
function retag(label, lines) {
  if (label.lines?.join("\n") === lines.join("\n")) return;
  const size = FONT_SIZES["fca-attribute"];
  const width = Math.max(...lines.map((line) => textWidth(line, size))) + 6;
  const height = lines.length * size * LINE_HEIGHT + 3;
  Object.assign(label, { lines, width, height, middle: [0, height / 2], least: LEAST_TEXT / size });
  for (const shape of label.element.querySelectorAll("rect, text")) shape.remove();
  for (const style of ["fca-backing", "fca-tag"]) add(label.element, "rect", { class: style, x: -width / 2, width, height, rx: 4 });
  for (const [i, line] of lines.entries()) {
    const y = 1.5 + size * ((i + 0.5) * LINE_HEIGHT + BASELINE);
    add(label.element, "text", { class: "fca-attribute", y, "text-anchor": "middle" }, line);
  }
}

// Break a tag's names to be at most `limit` wide in its own units, if its words allow.
// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
function rewrap(label, limit) {
  const given = label.texts.map((text) => text.textContent);
  const several = label.element.querySelector("title")?.textContent.includes("\n");
  retag(label, (several ? given : [given.join(" ")]).flatMap((name) => wrapped(name, FONT_SIZES["fca-attribute"], limit - 6)));
}

// A tag in a column has little height to spare: its figures join its last line.
// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
function flatten(label) {
  const given = label.texts.map((text) => text.textContent);
  const last = label.texts.findLastIndex((text) => text.matches(".fca-attribute"));
  if (last >= 0) retag(label, [...given.slice(0, last), given.slice(last).join(" · ")]);
}

// The boxes that are taken within an area, each by its middle and half sizes.
// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
class Space {
  #across;
  #down;
  #cells;

  constructor(area) {
    this.area = area;
    [this.#across, this.#down] = [area.width, area.height].map((length) => Math.max(Math.ceil(length / CELL), 1));
    this.#cells = Array.from({ length: this.#across * this.#down }, () => []);
  }

  // Whether `visit` is true of any cell under a box. Those beyond the area count as its rim's.
  #some(x, y, w, h, visit) {
    const [left, right] = [this.#column(x - w), this.#column(x + w)];
    for (let j = this.#row(y - h), last = this.#row(y + h); j <= last; j++) {
      for (let i = left; i <= right; i++) if (visit(j * this.#across + i)) return true;
    }
    return false;
  }

  #column = (x) => clamp(Math.floor((x - this.area.left) / CELL), 0, this.#across - 1);
  #row = (y) => clamp(Math.floor((y - this.area.top) / CELL), 0, this.#down - 1);

  holds(x, y, w = 0, h = 0, { left, top, width, height } = this.area) {
    return x - w >= left && x + w <= left + width && y - h >= top && y + h <= top + height;
  }

  // A box's `owner` is its node, or else a word for what it is.
  take(x, y, w, h, owner = "label") {
    const box = { x, y, w, h, owner };
    this.#some(x, y, w, h, (cell) => !this.#cells[cell].push(box));
  }

  meets(x, y, w, h, matters) {
    const overlaps = (box) => Math.abs(box.x - x) < box.w + w - 0.01 && Math.abs(box.y - y) < box.h + h - 0.01 && (!matters || matters(box.owner));
    return this.#some(x, y, w, h, (cell) => this.#cells[cell].some(overlaps));
  }
}

const isLabel = (owner) => owner === "label";

function pointAlong(points, share) {
  const at = share * (points.length - 1);
  const [a, b, t] = [points[Math.floor(at)], points[Math.ceil(at)], at % 1];
  return [a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])];
}

// Places for a label of half sizes w and h, the best first; those that need a leader say so.
function* placesFor(label, node, w, h, scale, reach) {
  if (label.arrow) {
    for (const share of ALONG) yield pointAlong(label.arrow.track, share);
    return;
  }
  const [[x, y], [across, down]] = [node.at, [w + node.half[0], h + node.half[1]]];
  const sign = label.side === "above" || label.side === "left" ? -1 : 1;
  const turned = label.side === "left" || label.side === "right";
  const step = ([a, b], far = 0) => {
    const [i, j] = turned ? [b * sign, a] : [a, b * sign];
    return [x + i * (across + far), y + j * (down + far), far > 0];
  };
  // Python's place also keeps off the edges, but suits only a picture that has hardly shrunk.
  if (!label.lines && !label.led && node.roomy) yield [x + label.offset[0] * scale, y + label.offset[1] * scale];
  for (const near of label.names && !turned ? NEAR.slice(0, 5) : NEAR) yield step(near);
  if (!label.names) return;
  for (const choice of FAR) if (choice.far <= reach) yield step(choice.step, choice.far);
}

function leaderTo([x, y], [u, v], w, h) {
  const ends = [[x, y], [clamp(x, u - w, u + w), clamp(y, v - h, v + h)]];
  const steps = Math.ceil(Math.hypot(ends[1][0] - x, ends[1][1] - y) / 5);
  return { ends, dots: Array.from({ length: Math.max(steps - 1, 0) }, (_, i) => pointAlong(ends, (i + 1) / steps)) };
}

function showLabel(label, at, scale, leader = null) {
  const { element, middle } = Object.assign(label, { at, scale });
  reveal(element, at);
  if (!at) return;
  if (leader) label.leader ??= element.insertBefore(add(element, "polyline", { class: "fca-leader" }), element.querySelector("rect"));
  const ends = leader?.ends.map((end) => end.map((length, axis) => middle[axis] + (length - at[axis]) / scale));
  label.leader?.setAttribute("points", written(ends ?? []));
}

// Put a label at its node, or on its arrow, `within` an area. Returns whether there was room.
// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
function letter(label, space, lettering, { node = label.node, reach = Infinity, within } = {}) {
  if (node) [label.upper, label.lower] = [node, node];
  const scale = Math.max(lettering, label.least);
  const [w, h] = [label.width, label.height].map((length) => (length * scale) / 2 + 0.6);
  const inView = label.arrow || space.holds(...node.at);
  const [clear, stranger] = [label.names ? CLEAR : CLEAR / 2, (owner) => owner.at && owner !== node];
  for (const [x, y, led] of inView ? placesFor(label, node, w, h, scale, reach) : []) {
    if (!space.holds(x, y, w, h) || !space.holds(x, y, w, h, within) || space.meets(x, y, w, h)) continue;
    if (node && !led && space.meets(x, y, w + clear, h + clear, stranger)) continue;
    const leader = led ? leaderTo(node.at, [x, y], w, h) : null;
    if (leader?.dots.some((dot) => space.meets(...dot, 0.5, 0.5, (owner) => isLabel(owner) || stranger(owner)))) continue;
    space.take(x, y, w, h);
    for (const dot of leader?.dots ?? []) space.take(...dot, 0.5, 0.5, "leader");
    showLabel(label, [x, y], scale, leader);
    return true;
  }
  showLabel(label, null);
  return false;
}
