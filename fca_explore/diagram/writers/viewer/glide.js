// The animation from one picture to the next: nodes glide, new parts fade in, and old ones out.

const GLIDE_MS = 260;

const endsOf = ({ upper, lower }) => `${upper.key} ${lower.key}`;

function missingFrom(others, lines) {
  const known = new Set(others.map(endsOf));
  return lines.filter((line) => !known.has(endsOf(line)));
}

// What one picture has and the other has not.
function difference(parts, other) {
  const nodes = [...parts.nodes.values()].filter(({ key }) => !other.nodes.has(key));
  const [edges, arrows] = ["edges", "arrows"].map((kind) => missingFrom(other[kind], parts[kind]));
  const owners = new Set([...nodes, ...arrows]);
  return { edges, arrows, labels: parts.labels.filter(({ node, arrow }) => owners.has(node ?? arrow)), nodes };
}

// Parts fade as a group, since the browser paints each translucent element apart.
function grouped(parts) {
  const elements = parts.map(({ element }) => element);
  const place = elements[0].previousSibling;
  const group = gathered(elements[0].parentNode, elements);
  place.after(group);
  return group;
}

// What is gone loses its names, so that nothing takes it for a part of the new picture.
function ghostsOf({ nodes, edges }, svg) {
  const elements = [...edges, ...nodes].map(({ element }) => element);
  for (const element of elements) {
    element.setAttribute("class", element.matches(".fca-edge") ? "fca-sketch" : "");
    for (const name of Object.keys(element.dataset)) delete element.dataset[name];
  }
  return svg.insertBefore(write(gathered(svg, elements), { class: "fca-ghosts" }), svg.querySelector(".fca-foot"));
}

// For each node of one picture, the way to where it, or else its heir, is in the other.
function waysTo(other, parts, heirs) {
  return [...parts.nodes.values()].map((node) => {
    const twin = other.nodes.get(node.key) ?? other.nodes.get(heirs[node.key]) ?? node;
    const [[x, y], [u, v]] = [carried(node.at, node), carried(twin.at, twin)];
    return { node, from: [node.dx, node.dy], by: [u - x, v - y] };
  });
}

function travel(ways, share) {
  for (const { node, from, by } of ways) [node.dx, node.dy] = [from[0] + share * by[0], from[1] + share * by[1]];
}

// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
class Glide {
  #frame = 0;
  #start = performance.now();

  // The parts of both pictures have been laid out. This draws the first frame.
  constructor(before, after, heirs) {
    [this.after, this.gone] = [after, difference(before, after)];
    [this.back, this.onward] = [waysTo(before, after, heirs), waysTo(after, before, heirs)];
    this.moving = partsAt(after, this.back.filter(({ by }) => Math.hypot(...by) > 0.1).map(({ node }) => node));
    this.fresh = Object.values(difference(after, before)).filter((parts) => parts.length).map(grouped);
    this.ghosts = ghostsOf(this.gone, after.svg);
    this.#step(after);
  }

  #step(parts) {
    const time = (performance.now() - this.#start) / GLIDE_MS + 0.08; // the first frame already differs
    if (time >= 1) return this.finish();
    const done = 1 - (1 - time) ** 2;
    travel(this.back, 1 - done);
    travel(this.onward, done);
    draw(parts);
    draw({ nodes: this.gone.nodes, edges: this.gone.edges });
    for (const group of this.fresh) group.setAttribute("opacity", done);
    this.ghosts.setAttribute("opacity", 1 - done ** 3);
    // The frame that is about to be painted shows this step, so the next waits for the one after.
    const next = () => {
      this.#frame = requestAnimationFrame(() => this.#step(this.moving));
    };
    if (parts === this.moving) next();
    else this.#frame = requestAnimationFrame(next);
  }

  // Leave the nodes where they are, for the next glide to start from.
  stop() {
    cancelAnimationFrame(this.#frame);
  }

  finish() {
    this.stop();
    if (!this.ghosts.parentNode) return;
    travel(this.back, 0);
    draw(this.after);
    for (const group of this.fresh) group.removeAttribute("opacity");
    this.ghosts.remove();
  }
}
