// The front end of app._Notice, of which each app has one. It comes after panel.js.

const PATIENCE_MS = 10000;

// The notebook's still pictures, each with the app that is shown before it.
function stillsIn(context) {
  return [...(context?.model.cells ?? [])].flatMap(({ outputs }) => {
    const data = Array.from({ length: outputs?.length ?? 0 }, (_, i) => outputs.get(i).data);
    const appAt = (i) => data[i]?.["application/vnd.jupyter.widget-view+json"]?.model_id;
    const all = data.map((one, place) => ({ outputs, place, html: String(one["text/html"]), app: appAt(place - 1) }));
    return all.filter(({ app, html }) => app && html.includes("fca-still"));
  });
}

// After a reload JupyterLab no longer knows which output a display's update is for.
function replaceStill(context, owner, bundle) {
  for (const { outputs, place, html, app } of stillsIn(context)) {
    if (app === owner && html !== bundle["text/html"]) outputs.set(place, { output_type: "display_data", data: bundle, metadata: {} });
  }
}

// A save takes the still picture that there is. If the kernel then brings a newer one, save again.
function keepSavesCurrent(model, context) {
  let [held, asked, answered, saving, own] = [[], 0, false, false, false];
  function saveAgain() {
    if (saving || !answered) return;
    answered = false;
    own = stillsIn(context).some(({ html }, i) => html !== held[i]?.html);
    if (own) context.save().catch(() => {}); // JupyterLab tells the user
  }
  function follow(_, state) {
    saving = state === "started";
    if (state === "completed") setTimeout(saveAgain);
    if (!saving) return;
    [held, asked] = [stillsIn(context), performance.now()];
    if (!own) act(model, "saving");
    own = false;
  }
  model.on("msg:custom", ({ current }) => {
    if (!current) return;
    // After a long wait for a busy kernel, the user may have made changes that are not for keeping.
    answered = performance.now() - asked < PATIENCE_MS;
    saveAgain();
  });
  context.saveState.connect(follow);
  return () => context.saveState.disconnect(follow);
}

function renderNotice({ model, el }) {
  const context = model.widget_manager?.context; // only JupyterLab and Notebook have one
  panel.render({ model, el });
  model.on("msg:custom", ({ app, still }) => still && replaceStill(context, app, still));
  act(model, "appeared");
  if (!context) return;

  const release = keepSavesCurrent(model, context);
  // A restart marks the views as disconnected, but a shutdown does not.
  function gone() {
    release();
    el.closest(".fca-app")?.classList.add("jupyter-widgets-disconnected");
  }
  context.sessionContext.kernelChanged.connect(gone);
  return () => {
    release();
    context.sessionContext.kernelChanged.disconnect(gone);
  };
}

export default { initialize, render: renderNotice };
