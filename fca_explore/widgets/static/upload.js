// The front end of upload.Uploader.

const PIECE_BYTES = 2_000_000;

function render({ model, el }) {
  el.classList.add("fca-upload", "fca-panel", "fca-row");
  keepKeys(el);
  el.innerHTML = `<button type="button">Open your file</button><input type="file" hidden>
    <progress hidden></progress><span class="fca-note" role="status"></span>`;
  const [button, chooser, bar, status] = el.children;
  let sending = null;

  function rest(text = `up to ${model.get("megabytes")} MB`) {
    [sending, bar.hidden, status.textContent] = [null, true, text];
  }

  async function go(missing) {
    const { file, ticket } = sending;
    const sent = file.size - missing;
    [bar.hidden, bar.max, bar.value] = [false, file.size || 1, sent];
    status.textContent = missing > 0 ? `Sending, ${Math.floor((100 * sent) / file.size)}%` : "Reading…";
    if (missing <= 0) return bar.removeAttribute("value");
    try {
      const piece = await file.slice(sent, sent + PIECE_BYTES).arrayBuffer();
      if (!piece.byteLength) throw new Error("it has become shorter");
      model.send({ action: "piece", values: [ticket] }, undefined, [piece]);
    } catch (error) {
      rest(`${file.name} could not be sent: ${error.message}`);
    }
  }

  button.addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    const [file] = chooser.files;
    // Or choosing the same file again would be no change.
    chooser.value = "";
    if (!file) return;
    sending = { file, ticket: String(Math.random()) };
    status.textContent = "Waiting for the kernel…";
    act(model, "begin", sending.ticket, file.name, file.size);
  });
  model.on("msg:custom", ({ ticket, missing, done }) => {
    if (!sending || ticket !== sending.ticket) return;
    if (done) rest();
    else go(missing);
  });
  rest();
}

export default { initialize, render };
