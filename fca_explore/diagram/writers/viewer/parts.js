// The parts of a diagram's SVG, with the coordinates that Python gave them.

const NODES = ".fca-concept, .fca-unrealised";
const LEAST_TEXT = 10.05; // pixels on screen

// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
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

// Shapes in a group of their own to move and scale, since animations move the outer one.
function gathered(parent, shapes) {
  const group = add(parent, "g");
  group.append(...shapes);
  return group;
}

// Show a group so that its point `from` lies at `to`.
// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
function put(group, from, to, scale) {
  group.setAttribute("transform", `matrix(${scale} 0 0 ${scale} ${to[0] - scale * from[0]} ${to[1] - scale * from[1]})`);
}

function rectangle(element) {
  const [left, top, width, height] = read(element, "x", "y", "width", "height");
  return { left, top, width, height };
}

const middleOf = ({ left, top, width, height }) => [left + width / 2, top + height / 2];
const fontSize = (text) => FONT_SIZES[text.getAttribute("class")];
const leastScale = (texts) => LEAST_TEXT / Math.min(...texts.map(fontSize));

function readNode(element) {
  const { key, x, y } = element.dataset;
  const node = { key, element, home: [Number(x), Number(y)], at: [0, 0], half: [0, 0] };
  const shapes = [...element.children].filter((shape) => shape.tagName !== "title");
  if (shapes[0].tagName === "rect") {
    node.card = { ...rectangle(shapes[0]), group: gathered(element, shapes), texts: [...element.querySelectorAll("text")] };
  } else {
    node.circles = shapes.map((circle) => [circle, ...read(circle, "r")]);
    node.radius = node.circles.at(-1)[1];
  }
  return node;
}

function readLabel(element, nodes, arrows) {
  const { key, upper, lower } = element.dataset;
  const [shapes, texts] = ["rect, text", "text"].map((selector) => [...element.querySelectorAll(selector)]);
  const [box, node, leader] = [rectangle(shapes[0]), nodes.get(key), element.querySelector(".fca-leader")];
  return {
    ...box,
    element,
    texts,
    node,
    leader,
    led: Boolean(leader),
    arrow: arrows.get(`${upper} ${lower}`),
    side: element.classList[1].slice("fca-".length),
    names: texts[0].matches(".fca-attribute, .fca-object, .fca-extra"),
    group: gathered(element, shapes),
    least: leastScale(texts),
    middle: middleOf(box),
    offset: node && middleOf(box).map((at, axis) => at - node.home[axis]),
  };
}

// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
function readParts(svg) {
  const all = (selector, make) => [...svg.querySelectorAll(selector)].map(make);
  const nodes = new Map(all(NODES, readNode).map((node) => [node.key, node]));
  const line = (element, shape = element) => ({
    element,
    shape,
    upper: nodes.get(element.dataset.upper),
    lower: nodes.get(element.dataset.lower),
    points: shape.tagName === "line" ? [read(shape, "x1", "y1"), read(shape, "x2", "y2")] : pointsIn(shape.getAttribute("points")),
  });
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
    edges: all(".fca-edge", (element) => line(element)),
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
