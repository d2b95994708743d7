// Writes parts to the SVG where the sheet has laid them, displaced by their nodes' dx and dy.
// Lines get new points and no transform, which would cost each of them a layer to paint in.

// A point `share` of the way from one node to another moves with both.
const carried = ([x, y], from, to = from, share = 0) => [x + from.dx + share * (to.dx - from.dx), y + from.dy + share * (to.dy - from.dy)];

function trackNow({ track, upper, lower }) {
  return track.map((point, i) => carried(point, upper, lower, i / (track.length - 1)));
}

// Shorter numbers are quicker both to write and to read back.
const written = (points) => points.map(([x, y]) => `${tenths(x)},${tenths(y)}`).join(" ");

function towards([x, y], [u, v], length) {
  const share = length / (Math.hypot(u - x, v - y) || 1);
  return [x + share * (u - x), y + share * (v - y)];
}

function drawNode(node) {
  const [x, y] = carried(node.at, node);
  if (node.card) put(node.element, node.home, [x, y], node.ink);
  else for (const [circle, radius] of node.circles) write(circle, { cx: tenths(x), cy: tenths(y), r: tenths(radius * node.ink) });
}

function drawEdge(edge) {
  const track = trackNow(edge);
  if (edge.bent) return edge.shape.setAttribute("points", written(track));
  const [[x1, y1], [x2, y2]] = track;
  write(edge.shape, { x1: tenths(x1), y1: tenths(y1), x2: tenths(x2), y2: tenths(y2) });
}

function drawArrow(arrow) {
  const [{ upper, lower, shape }, bends] = [arrow, trackNow(arrow)];
  const [start, end] = [bends.shift(), bends.pop()];
  const apart = ([x, y], [u, v], distance) => Math.hypot(x - u, y - v) > distance;
  const head = 8 * Math.max(lower.ink, 0.5);
  const inner = bends.filter((point) => apart(point, start, upper.half[0]) && apart(point, end, lower.half[0] + head + 2));
  const [tip, base] = [0.5, head].map((length) => towards(end, inner.at(-1) ?? start, lower.half[0] + length));
  const [dx, dy] = [0.45 * (tip[1] - base[1]), 0.45 * (base[0] - tip[0])];
  shape.setAttribute("points", written([towards(start, inner[0] ?? end, upper.half[0]), ...inner, base]));
  shape.nextElementSibling.setAttribute("points", written([tip, [base[0] + dx, base[1] + dy], [base[0] - dx, base[1] - dy]]));
}

function drawLabel({ element, middle, at, scale, upper, lower }) {
  if (at) put(element, middle, carried(at, upper, lower, 0.5), scale);
}

// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
function draw({ nodes, edges, arrows = [], labels = [] }) {
  nodes.forEach(drawNode);
  edges.forEach(drawEdge);
  arrows.forEach(drawArrow);
  labels.forEach(drawLabel);
}

// The parts that move with some nodes.
// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
function partsAt({ edges, arrows, labels }, nodes) {
  const [chosen, touches] = [new Set(nodes), ({ upper, lower }) => chosen.has(upper) || chosen.has(lower)];
  return { nodes, edges: edges.filter(touches), arrows: arrows.filter(touches), labels: labels.filter(touches) };
}
