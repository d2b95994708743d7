// The front end of panel.Messenger.

// biome-ignore lint/correctness/noUnusedVariables: for the script that is appended to this one
function act(model, action, ...values) {
  model.send({ action, values });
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

// Keys that a widget has used must not also move or edit the notebook's cells.
// biome-ignore lint/correctness/noUnusedVariables: for the script that is appended to this one
function keepKeys(element) {
  element.dataset.lmSuppressShortcuts = "true";
  // The browser's own undo would rewrite the last box that was typed in.
  element.addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (!["z", "y"].includes(key) || event.defaultPrevented || event.target.matches("input[type=text], textarea")) return;
    event.preventDefault();
    const action = key === "y" || event.shiftKey ? "redo" : "undo";
    element.closest(".fca-app").querySelector(`[data-action=${action}]`)?.click();
  });
}
