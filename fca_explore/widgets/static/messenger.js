// The front end of panel.Messenger.

// biome-ignore lint/correctness/noUnusedVariables: for the script that is appended to this one
function act(model, action, ...values) {
  try {
    model.send({ action, values });
  } catch (error) {
    // Timers outlive their kernel, and the app's banner already says that it is gone.
    if (error.message !== "Cannot send") throw error;
  }
}

// biome-ignore lint/correctness/noUnusedVariables: for the script that is appended to this one
function initialize({ model }) {
  model.on("msg:custom", (message, buffers) => {
    if (!message.download) return;
    const href = URL.createObjectURL(new Blob(buffers));
    Object.assign(document.createElement("a"), { href, download: message.download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  });
}

const SUPPRESS = "data-lm-suppress-shortcuts";
const EDITING_KEYS = /^([acvxyz]|arrow.*|home|end|backspace|delete)$/;

// JupyterLab matches its shortcuts from the focused element up, so that element must opt out.
function routeKey(event, typing) {
  const [{ target }, key] = [event, event.key?.toLowerCase()];
  const app = target.closest?.(".fca-app");
  if (!app) return;
  const command = event.ctrlKey || event.metaKey;
  const cell = app.closest(".jp-Cell");
  if (key === "enter" && (command || event.altKey || (event.shiftKey && !target.matches("textarea")))) {
    event.preventDefault();
    event.stopPropagation();
    // Running the cell would start the widget over, so Shift+Enter only moves on.
    const { ctrlKey, metaKey, altKey } = event;
    const meant = command || altKey ? { key: "Enter", keyCode: 13, ctrlKey, metaKey, altKey } : { key: "ArrowDown", keyCode: 40 };
    cell?.focus({ preventScroll: true });
    cell?.dispatchEvent(new KeyboardEvent("keydown", { ...meant, bubbles: true, cancelable: true }));
    return;
  }
  const notebooks = command && !EDITING_KEYS.test(key);
  if (notebooks) for (const element of app.querySelectorAll(`[${SUPPRESS}]`)) element.removeAttribute(SUPPRESS);
  target.toggleAttribute(SUPPRESS, !notebooks);
  // The browser's own undo is for text that is being typed; elsewhere it would rewrite some box.
  if (command && ["z", "y"].includes(key) && typing !== target) {
    event.preventDefault();
    app.querySelector(`[data-action=${key === "y" || event.shiftKey ? "redo" : "undo"}]`)?.click();
  }
}

// Keys in a widget are the widget's, except for commands such as Ctrl+S. One listener serves the page.
// biome-ignore lint/correctness/noUnusedVariables: for the script that is appended to this one
function keepKeys(element) {
  const page = element.ownerDocument.defaultView;
  if (page.fcaKeepsKeys) return;
  page.fcaKeepsKeys = true;
  let typing = null;
  page.addEventListener("input", ({ target, inputType }) => (typing = inputType ? target : null), true);
  for (const type of ["change", "focusout"]) page.addEventListener(type, () => (typing = null), true);
  page.addEventListener("keydown", (event) => routeKey(event, typing), true);
}
