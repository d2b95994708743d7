// The parts of a diagram's SVG, with the coordinates that Python gave them.

const NODES = ".fca-concept, .fca-unrealised";
const LEAST_TEXT = 10.05; // pixels on screen

// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const tenths = (length) => Math.round(10 * length) / 10;
const numbers = (text) => text.match(/-?[\d.]+/g).map(Number);
const read = (element, ...names) => names.map((name) => Number(element.getAttribute(name)));

function pointsIn(text) {
  const all = numbers(text);
  return Array.from({ length: all.length / 2 }, (_, i) => [all[2 * i], all[2 * i + 1]]);
}

function write(element, attributes) {
  for (const name in attributes) element.setAttribute(name, attributes[name]);
  return element;
}

function add(parent, tag, attributes = {}, text = "") {
  const element = write(document.createElementNS(parent.namespaceURI, tag), attributes);
  if (text) element.textContent = text;
  return parent.appendChild(element);
}

// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
function reveal(element, visible) {
  element.style.display = visible ? "" : "none";
}

// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
function gathered(parent, shapes) {
  const group = add(parent, "g");
  group.append(...shapes);
  return group;
}

// Show a group so that its point `from` lies at `to`.
// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
function put(group, from, to, scale) {
  const size = Math.round(1e4 * scale) / 1e4;
  group.setAttribute("transform", `matrix(${size} 0 0 ${size} ${tenths(to[0] - size * from[0])} ${tenths(to[1] - size * from[1])})`);
}

function rectangle(element) {
  const [left, top, width, height] = read(element, "x", "y", "width", "height");
  return { left, top, width, height };
}

const middleOf = ({ left, top, width, height }) => [left + width / 2, top + height / 2];
const fontSize = (text) => FONT_SIZES[text.getAttribute("class")];
const leastScale = (texts) => LEAST_TEXT / Math.min(...texts.map(fontSize));

// Of those that lie in a direction, the nearest. Sideways, one in the same row comes first.
// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
function nearest(others, from, [dx, dy], placeOf) {
  const offset = (other) => placeOf(other).map((at, axis) => at - placeOf(from)[axis]);
  const distance = (other) => Math.hypot(offset(other)[0], offset(other)[1] * (dx ? 6 : 1));
  return others.filter((other) => offset(other)[0] * dx + offset(other)[1] * dy > 1).sort((a, b) => distance(a) - distance(b))[0];
}

function readNode(element) {
  const home = read(element, "data-x", "data-y");
  const node = { key: element.getAttribute("data-key"), element, home, at: [0, 0], half: [0, 0], dx: 0, dy: 0 };
  const shapes = [...element.children].filter((shape) => shape.tagName !== "title");
  if (shapes[0].tagName === "rect") {
    node.card = { ...rectangle(shapes[0]), texts: [...element.querySelectorAll("text")] };
  } else {
    node.circles = shapes.map((circle) => [circle, ...read(circle, "r")]);
    node.radius = node.circles.at(-1)[1];
  }
  return node;
}

// Like a line, a label has an `upper` and a `lower` node. They are the same unless it is an arrow's.
function readLabel(element, nodes, arrows) {
  const [key, upper, lower] = ["data-key", "data-upper", "data-lower"].map((name) => element.getAttribute(name));
  const [box, texts] = [rectangle(element.querySelector("rect")), [...element.querySelectorAll("text")]];
  const [node, arrow, leader] = [nodes.get(key), arrows.get(`${upper} ${lower}`), element.querySelector(".fca-leader")];
  const middle = middleOf(box);
  return {
    top: box.top,
    width: box.width,
    height: box.height,
    element,
    texts,
    node,
    arrow,
    upper: node ?? arrow.upper,
    lower: node ?? arrow.lower,
    leader,
    led: Boolean(leader),
    side: element.classList[1].slice("fca-".length),
    names: texts[0].matches(".fca-attribute, .fca-object, .fca-extra"),
    least: leastScale(texts),
    middle,
    offset: node && [middle[0] - node.home[0], middle[1] - node.home[1]],
  };
}

// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
function readParts(svg) {
  const all = (selector, make) => [...svg.querySelectorAll(selector)].map(make);
  const nodes = new Map(all(NODES, readNode).map((node) => [node.key, node]));
  function line(element, shape = element) {
    const [upper, lower] = ["data-upper", "data-lower"].map((name) => nodes.get(element.getAttribute(name)));
    const points = shape.getAttribute("points");
    return { element, shape, upper, lower, bent: points !== null, points: points && pointsIn(points) };
  }
  // Between cards an edge has ends of its own.
  function edge(element) {
    const found = line(element);
    if (found.upper.card) found.points ??= [read(element, "x1", "y1"), read(element, "x2", "y2")];
    return found;
  }
  const arrows = all(".fca-arrow", (element) => line(element, element.querySelector(".fca-shaft")));
  const arrowOf = new Map(arrows.map((arrow) => [`${arrow.upper.key} ${arrow.lower.key}`, arrow]));
  const ticks = all(".fca-axis text", (text) => ({ text, rule: text.previousElementSibling }));
  return {
    svg,
    nodes,
    arrows,
    paper: svg.querySelector(":scope > .fca-paper"),
    whole: numbers(svg.getAttribute("viewBox")),
    cards: [...nodes.values()].filter((node) => node.card),
    edges: all(".fca-edge", edge),
    links: all(".fca-link", (element) => line(element, element.firstElementChild)),
    labels: all(".fca-label", (element) => readLabel(element, nodes, arrowOf)),
    frames: all(".fca-frame", (element) => {
      const shape = element.querySelector("rect");
      return { ...rectangle(shape), element, shape, node: nodes.get(element.dataset.top), outer: element.dataset.level === "0" };
    }),
    shades: all(".fca-class path", (shape) => ({ shape, ends: pointsIn(shape.getAttribute("d")), width: read(shape, "stroke-width")[0] })),
    ticks: ticks.map((tick) => ({ ...tick, y: numbers(tick.rule.getAttribute("points"))[1] })),
  };
}
