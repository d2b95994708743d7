// Moves the parts of one diagram away from where its SVG has them: to animate, and to drag.

const NODE_SELECTOR = ".fca-concept, .fca-unrealised";
const GLIDE_MS = 260;
// biome-ignore lint/correctness/noUnusedVariables: for the script that is appended to this one
const MOST_ANIMATED = 300;

// A node's x and y are where the viewer shows it now; its `home` is where Python has it.
class PictureNode {
  dx = 0;
  dy = 0;

  constructor(element) {
    this.element = element;
    this.home = [element.dataset.x, element.dataset.y].map(Number);
  }

  get #at() {
    return this.element.getAttribute("data-at")?.split(" ").map(Number) ?? this.home;
  }

  get x() {
    return this.#at[0];
  }

  get y() {
    return this.#at[1];
  }
}

// biome-ignore lint/correctness/noUnusedVariables: for the script that is appended to this one
function readPicture(svg) {
  const nodes = new Map([...svg.querySelectorAll(NODE_SELECTOR)].map((element) => [element.dataset.key, new PictureNode(element)]));
  const parts = [...svg.querySelectorAll("[data-key], [data-upper]")].map((element) => {
    const { key, upper = key, lower = key } = element.dataset;
    const line = element.matches(".fca-edge, .fca-arrow");
    return { element, line, upper, lower, name: `${element.classList[0]} ${upper} ${lower}` };
  });
  return { svg, nodes, parts: parts.filter(({ upper, lower }) => nodes.has(upper) && nodes.has(lower)) };
}

// Draw every part displaced by `share` of its nodes' (dx, dy).
function displace(picture, share, parts = picture.parts) {
  for (const { element, line, upper, lower } of parts) {
    const [a, b] = [picture.nodes.get(upper), picture.nodes.get(lower)];
    const [ax, ay, bx, by] = [a.dx * share, a.dy * share, b.dx * share, b.dy * share];
    const [top, fall] = line && share ? [a.y, b.y - a.y] : [0, 0];
    if (!(ax || ay || bx || by)) {
      element.removeAttribute("transform");
    } else if (fall) {
      // The one shear and stretch that takes both ends along.
      const [c, d] = [(bx - ax) / fall, (by - ay) / fall];
      element.setAttribute("transform", `matrix(1 0 ${c} ${1 + d} ${ax - c * top} ${ay - d * top})`);
    } else {
      element.setAttribute("transform", `translate(${(ax + bx) / 2} ${(ay + by) / 2})`);
    }
  }
  picture.share = share;
}

function placeNow(picture, key) {
  const node = picture.nodes.get(key);
  const share = picture.share ?? 0;
  return node && { x: node.x + node.dx * share, y: node.y + node.dy * share };
}

// Copies of what is gone, to fade out. They lose their names, so nothing takes them for nodes.
function ghostsOf(before, after, heirs) {
  const layer = document.createElementNS(after.svg.namespaceURI, "g");
  layer.setAttribute("class", "fca-ghosts");
  const nodes = new Map();
  for (const [key, node] of before.nodes) {
    const goal = after.nodes.get(key) ?? after.nodes.get(heirs[key]) ?? node;
    nodes.set(key, { x: node.x, y: node.y, dx: goal.x - node.x, dy: goal.y - node.y });
  }
  const staying = new Set(after.parts.map(({ name }) => name));
  const parts = before.parts.filter(({ name, element }) => !staying.has(name) && !element.matches(".fca-label, .fca-arrow"));
  for (const { element } of parts) {
    element.setAttribute("class", element.matches(".fca-edge") ? "fca-ghost-edge" : "");
    for (const name of Object.keys(element.dataset)) delete element.dataset[name];
    layer.append(element);
  }
  return { layer, nodes, parts };
}

// Animate from one picture to the next, which is already on the page. Returns how to cut it short.
// biome-ignore lint/correctness/noUnusedVariables: for the script that is appended to this one
function glide(before, after, heirs) {
  let [running, wanted] = [null, true];
  // By then the viewer has given the new nodes their places.
  queueMicrotask(() => {
    if (wanted) running = startGlide(before, after, heirs);
  });
  const cut = (how) => () => {
    wanted = false;
    running?.[how]();
  };
  return { finish: cut("finish"), stop: cut("stop") };
}

function startGlide(before, after, heirs) {
  for (const [key, node] of after.nodes) {
    const start = placeNow(before, key) ?? placeNow(before, heirs[key]) ?? node;
    [node.dx, node.dy] = [start.x - node.x, start.y - node.y];
  }
  const known = new Set(before.parts.map(({ name }) => name));
  const fresh = after.parts.filter(({ name }) => !known.has(name));
  const ghosts = ghostsOf(before, after, heirs);
  after.svg.querySelector(".fca-foot").before(ghosts.layer);

  let frame = 0;
  function finish() {
    cancelAnimationFrame(frame);
    displace(after, 0);
    for (const node of after.nodes.values()) node.dx = node.dy = 0;
    for (const { element } of fresh) element.removeAttribute("opacity");
    ghosts.layer.remove();
  }
  const start = performance.now();
  function step() {
    const time = (performance.now() - start) / GLIDE_MS + 0.08; // the first frame already differs
    if (time >= 1) return finish();
    const done = 1 - (1 - time) ** 2;
    displace(after, 1 - done);
    displace(ghosts, done);
    for (const { element } of fresh) element.setAttribute("opacity", done);
    ghosts.layer.setAttribute("opacity", 1 - done ** 3);
    frame = requestAnimationFrame(step);
  }
  step();
  return { finish, stop: () => cancelAnimationFrame(frame) };
}
