// The front end of steps.widget.Player. One request is under way at a time, so none pile up.

const PACES = { Slow: 4000, Normal: 1800, Fast: 500 };

function render({ model, el }) {
  el.classList.add("fca-player", "fca-panel", "fca-bar");
  keepKeys(el);
  el.innerHTML = `<div class="fca-row">
      <button type="button" data-key="Home" title="To the start (Home)">Start</button>
      <button type="button" data-key="ArrowLeft" title="One step back (←)">‹ Back</button>
      <button type="button" data-key="p" title="Play or pause (P)">Play</button>
      <button type="button" data-key="ArrowRight" title="One step on (→)">Step ›</button>
      <button type="button" data-key="End" title="To the end (End)">End</button>
    </div>
    <input type="range" min="0" aria-label="Step"><output></output>
    <select aria-label="Pace">${Object.keys(PACES).map((pace) => `<option>${pace}</option>`).join("")}</select>`;
  const [slider, counter, pace, play] = ["input", "output", "select", "[data-key=p]"].map((s) => el.querySelector(s));
  const last = model.get("n_steps") - 1;
  [slider.max, pace.value] = [last, "Normal"];
  let wanted = model.get("step");
  let asked = null;
  let playing = false;
  let timer = 0;

  function show() {
    slider.value = wanted;
    counter.textContent = `Step ${wanted} of ${last}`;
    play.textContent = playing ? "Pause" : "Play";
    play.ariaPressed = playing;
  }

  function go(step) {
    wanted = Math.max(0, Math.min(step, last));
    // A request that the kernel has not answered for long was lost, or failed.
    const waiting = asked && performance.now() - asked.time < 2000;
    if (!waiting && wanted !== model.get("step")) {
      asked = { step: wanted, time: performance.now() };
      act(model, "go", wanted);
    }
    show();
  }

  function arrived() {
    const [step, ours] = [model.get("step"), asked?.step === model.get("step")];
    asked = null;
    clearTimeout(timer);
    playing &&= step < last;
    if (playing) timer = setTimeout(() => go(step + 1), PACES[pace.value]);
    go(ours ? wanted : step);
  }

  function jump(step, keepPlaying = false) {
    clearTimeout(timer);
    playing = keepPlaying;
    go(step);
  }

  const keys = {
    Home: () => jump(0),
    End: () => jump(last),
    ArrowLeft: () => jump(wanted - 1),
    ArrowRight: () => jump(wanted + 1),
    p: () => (playing ? jump(wanted) : jump(wanted < last ? wanted + 1 : 0, true)),
  };
  // A presenter's remote sends the page keys.
  Object.assign(keys, { PageUp: keys.ArrowLeft, PageDown: keys.ArrowRight });
  el.addEventListener("click", ({ target }) => keys[target.dataset.key]?.());
  el.addEventListener("keydown", (event) => {
    const pressed = ["Enter", " "].includes(event.key) ? event.target.dataset.key : event.key;
    if (event.target === pace || event.ctrlKey || event.metaKey || event.altKey || !keys[pressed]) return;
    keys[pressed]();
    event.preventDefault();
    event.stopPropagation();
  });
  slider.addEventListener("input", () => jump(Number(slider.value)));
  model.on("change:step", arrived);
  show();
  return () => clearTimeout(timer);
}

export default { initialize, render };
