// The front end of panel.Panel: updates its HTML, keeps the focus, reports actions.

// Changing only what differs is quick, and leaves scrolling as it is.
function patch(old, fresh) {
  const [before, after] = [[...old.childNodes], [...fresh.childNodes]];
  for (const [i, node] of after.entries()) {
    const own = before[i];
    if (own?.isEqualNode(node)) continue;
    if (!own) old.append(node);
    else if (own.nodeName !== node.nodeName || !node.attributes) own.replaceWith(node);
    else {
      for (const name of own.getAttributeNames()) if (!node.hasAttribute(name)) own.removeAttribute(name);
      for (const { name, value } of node.attributes) if (own.getAttribute(name) !== value) own.setAttribute(name, value);
      patch(own, node);
    }
  }
  for (const node of before.slice(after.length)) node.remove();
}

function render({ model, el }) {
  el.classList.add("fca-panel");
  keepKeys(el);
  const all = (selector) => [...el.querySelectorAll(selector)];

  function show() {
    const focused = el.contains(document.activeElement) && { ...document.activeElement.dataset };
    const fresh = document.createElement("template");
    fresh.innerHTML = model.get("html");
    patch(el, fresh.content);
    for (const box of all("input[type=checkbox]")) {
      [box.checked, box.indeterminate] = [box.defaultChecked, "mixed" in box.dataset];
    }
    for (const menu of all("select")) menu.selectedIndex = menu.querySelector("[selected]")?.index ?? 0;
    const controls = all("[data-action]:not(:disabled)");
    const same = ({ dataset }) => dataset.action === focused.action && dataset.value === focused.value;
    if (focused?.action && !(controls.includes(document.activeElement) && same(document.activeElement))) {
      (controls.find(same) ?? controls[0])?.focus({ preventScroll: true });
    }
    for (const row of all(".fca-scroll [data-reveal]")) {
      const [box, place] = [row.closest(".fca-scroll"), row.getBoundingClientRect()];
      const frame = box.getBoundingClientRect();
      if (place.top < frame.top || place.bottom > frame.bottom) box.scrollTop += place.top - frame.top - 40;
    }
  }

  function report(target, ...state) {
    const { action, value } = target.dataset;
    act(model, action, ...(value === undefined ? [] : [value]), ...state);
  }

  const isField = (target) => target.matches("input, select, textarea");
  el.addEventListener("click", (event) => {
    const target = event.target.closest("[data-action], [data-copy]");
    if (!target || isField(target)) return;
    if (target.dataset.copy === undefined) return report(target);
    getSelection().selectAllChildren(target.closest(".fca-code").querySelector("pre"));
    navigator.clipboard?.writeText(target.dataset.copy).then(() => (target.textContent = "Copied"), () => {});
  });
  el.addEventListener("change", ({ target }) => {
    if (target.dataset.action) report(target, target.type === "checkbox" ? target.checked : target.value);
  });
  el.addEventListener("keydown", (event) => {
    const { target } = event;
    if (!["Enter", " "].includes(event.key) || !target.dataset.action || isField(target)) return;
    event.preventDefault();
    event.stopPropagation();
    target.click();
  });
  model.on("change:html", show);
  show();
}

export default { initialize, render };
