// The front end of the Data tab's Form. It comes after panel.js.

function renderForm({ model, el }) {
  panel.render({ model, el });
  // Text that is still being typed stays; all else shows what Python last said.
  let typing = null;
  el.addEventListener("input", ({ target }) => {
    typing = target.matches("input[type=text]") ? target : null;
    if ("live" in target.dataset) act(model, target.dataset.action, target.value);
  });
  for (const type of ["change", "focusout"]) el.addEventListener(type, () => (typing = null));
  // JupyterLab keeps the browser from acting on Enter.
  el.addEventListener("keydown", ({ key, target, isComposing }) => {
    if (key === "Enter" && target === typing && !isComposing) target.dispatchEvent(new Event("change", { bubbles: true }));
  });

  let seen = "";
  model.on("change:serial", () =>
    queueMicrotask(() => {
      for (const box of el.querySelectorAll("input[type=text]")) if (box !== typing) box.value = box.defaultValue;
      for (const menu of el.querySelectorAll("select")) menu.selectedIndex = menu.querySelector("[selected]")?.index ?? 0;
      const opened = el.querySelector("[aria-expanded=true]");
      const news = [opened?.parentElement, el.querySelector("[data-wanted]"), ...el.querySelectorAll(".fca-scroll .fca-message")];
      const now = [opened?.dataset.value, ...news.slice(1).map((element) => element?.textContent)].join("\n");
      if (now !== seen) for (const element of news) element?.scrollIntoView({ block: "nearest", container: "nearest" });
      seen = now;
    }),
  );
}

export default { initialize, render: renderForm };
