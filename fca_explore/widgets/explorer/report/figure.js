// Brings each figure to life: its slider, its clicks and its keys.

const STEP_OF_KEY = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const NARROW = matchMedia("screen and (max-width: 939px)");
const WIDE = 900; // a wider picture is printed across the page
const FINGER = 24; // how far from a node a tap still counts, in pixels

function animateFigure(figure) {
  const [still, stage, aside, slider, output] = [".still", ".stage", "aside", "input", "output"].map((name) => figure.querySelector(name));
  const details = new Map([...figure.querySelectorAll("template[data-about]")].map((one) => [one.dataset.about, one.content]));
  const stops = [...figure.querySelectorAll("template[data-stop]")];
  const texts = figure.querySelector(".texts")?.content.children;
  const narrow = figure.querySelector(".narrow");
  const opening = still.firstElementChild;
  const viewer = attachViewer(stage);
  let [picture, chosen] = [null, null];
  opening.remove();

  function copy(template = stops[slider?.value]) {
    const svg = document.importNode(template?.content.firstElementChild ?? opening, true);
    for (const empty of svg.querySelectorAll("[data-text]")) empty.textContent = texts[empty.dataset.text].textContent;
    return svg;
  }

  function choose(key) {
    const node = details.has(key) && picture.nodes.get(key);
    chosen = node ? key : null;
    for (const [other, { element }] of picture.nodes) element.classList.toggle("fca-chosen", other === chosen);
    aside.hidden = !node;
    aside.lastElementChild.replaceChildren(node ? details.get(key).cloneNode(true) : "");
    // After the intent and the support, a node's tooltip has the target's figures.
    const measures = aside.querySelector(".measures");
    if (measures) measures.textContent = /\n(?:Weighted s|S)upport: .*\n(.*)$/s.exec(node.element.querySelector("title").textContent)?.[1] ?? "";
  }

  function show() {
    const svg = NARROW.matches && narrow ? copy(narrow) : copy();
    stage.style.setProperty("--height", `${svg.getAttribute("height")}px`);
    viewer.replace(svg, { refit: true });
    picture = viewer.parts();
    stage.classList.remove("zoomed");
    choose(chosen);
    if (!slider) return;
    output.textContent = stops[slider.value].dataset.stop;
    slider.setAttribute("aria-valuetext", output.textContent);
  }

  function zoom(sign) {
    if (sign === "0") viewer.fit();
    else viewer.zoom(sign === "+" ? 1.3 : 1 / 1.3);
    stage.classList.toggle("zoomed", sign !== "0");
  }

  function nodeNear({ clientX, clientY }) {
    const distances = [...picture.nodes].map(([key, { element }]) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return [Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY), key];
    });
    return distances.filter(([distance]) => distance <= FINGER).sort(([a], [b]) => a - b)[0]?.[1];
  }

  // Row by row, as one reads.
  function step(by) {
    const nodes = [...picture.nodes].filter(([key]) => details.has(key));
    const keys = nodes.sort(([, a], [, b]) => a.home[1] - b.home[1] || a.home[0] - b.home[0]).map(([key]) => key);
    choose(keys[Math.max(keys.indexOf(chosen) + by, 0)] ?? chosen);
    viewer.show(chosen);
  }

  stage.addEventListener("click", (event) => {
    if (event.defaultPrevented) return;
    choose(event.target.closest(".fca-concept, .fca-label")?.dataset.key ?? nodeNear(event));
  });
  stage.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (STEP_OF_KEY[event.key]) step(STEP_OF_KEY[event.key]);
    else if (["+", "-", "0"].includes(event.key)) zoom(event.key);
    else return;
    event.preventDefault();
  });
  function close() {
    choose(null);
    stage.focus({ preventScroll: true });
  }
  figure.addEventListener("keydown", (event) => event.key === "Escape" && close());
  aside.querySelector(".close").addEventListener("click", close);
  for (const button of figure.querySelectorAll(".zoom button")) button.addEventListener("click", () => zoom(button.value));
  slider?.addEventListener("input", show);
  if (narrow) NARROW.addEventListener("change", show);
  // Paper gets the whole picture, however the screen's is zoomed.
  addEventListener("beforeprint", () => {
    const svg = copy();
    still.replaceChildren(svg);
    figure.parentElement.classList.toggle("wide", svg.getAttribute("width") > Math.max(WIDE, 1.3 * svg.getAttribute("height")));
  });
  addEventListener("afterprint", () => still.replaceChildren());
  show();
}

for (const figure of document.querySelectorAll("figure")) animateFigure(figure);
addEventListener("beforeprint", () => document.querySelector("details")?.setAttribute("open", ""));
