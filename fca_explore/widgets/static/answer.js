// The front end of exploration.widget.AnswerForm. A draft survives a refusal, but not its question.

function render({ model, el }) {
  el.classList.add("fca-answer", "fca-panel");
  keepKeys(el);
  el.innerHTML = `<div class="fca-column" role="status" tabindex="-1"></div>
    <div class="fca-replies fca-column">
      <div><button type="button" class="fca-yes">Yes, always</button></div>
      <form class="fca-column">
        <label class="fca-row">Or give a counterexample:
          <input type="text" class="fca-grow" placeholder="its name" autocomplete="off"></label>
        <div class="fca-row" role="group" aria-label="All the attributes that it has"></div>
        <div class="fca-row"><button class="fca-no">No, here is one</button>
          <span class="fca-note">Tick all that it has. It must lack an underlined one.</span></div>
      </form>
    </div>
    <p class="fca-error" role="alert"></p>`;
  const find = (selector) => el.querySelector(selector);
  const [text, replies, name, ticks] = ["[role=status]", ".fca-replies", "input", "[role=group]"].map(find);

  function tick(attribute, { premise, conclusion }) {
    const given = premise.includes(attribute);
    const box = Object.assign(document.createElement("input"), { type: "checkbox", value: attribute, checked: given, disabled: given });
    const label = Object.assign(document.createElement("label"), { className: "fca-check" });
    label.classList.toggle("fca-concluded", conclusion.includes(attribute));
    label.append(box, attribute);
    return label;
  }

  function show() {
    const { html, attributes, question } = model.get("asked");
    // The focus goes to the new question, so that a key pressed twice does not answer it too.
    if (el.contains(document.activeElement)) text.focus({ preventScroll: true });
    text.innerHTML = html;
    replies.classList.toggle("fca-hidden", !question);
    name.value = "";
    ticks.replaceChildren(...(question ? attributes.map((attribute) => tick(attribute, question)) : []));
  }

  const complain = () => (find(".fca-error").textContent = model.get("problem"));
  const number = () => model.get("asked").number;
  find(".fca-yes").addEventListener("click", ({ detail }) => detail < 2 && act(model, "accept", number()));
  find("form").addEventListener("submit", (event) => {
    event.preventDefault();
    act(model, "refute", number(), name.value, [...ticks.querySelectorAll(":checked")].map((box) => box.value));
  });
  find(".fca-no").addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
  // A key that is held down answers once, and Enter on a tick box submits.
  el.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const pressed = key === "Enter" ? target.matches("button, input") : key === " " && target.matches("button, [type=checkbox]");
    if (!pressed || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) (key === "Enter" && target.matches("input") ? find(".fca-no") : target).click();
  });
  model.on("change:asked", show);
  model.on("change:problem", complain);
  show();
  complain();
}

export default { initialize, render };
