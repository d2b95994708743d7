// The front end of app._Notice, of which each app has one. It comes after panel.js.

// After a reload JupyterLab no longer knows which output a display's update is for.
function replaceStill(model, app, bundle) {
  for (const { outputs } of model.widget_manager?.context?.model.cells ?? []) {
    for (let i = 1; i < (outputs?.length ?? 0); i++) {
      const [view, still] = [outputs.get(i - 1).data["application/vnd.jupyter.widget-view+json"], outputs.get(i)];
      const html = String(still.data["text/html"]);
      if (view?.model_id !== app || !html.includes("fca-still") || html === bundle["text/html"]) continue;
      outputs.set(i, { output_type: "display_data", data: bundle, metadata: {} });
    }
  }
}

function renderNotice({ model, el }) {
  panel.render({ model, el });
  model.on("msg:custom", ({ app, still }) => still && replaceStill(model, app, still));
  act(model, "appeared");

  // A restart marks the views as disconnected, but a shutdown does not.
  const session = model.widget_manager?.context?.sessionContext;
  const gone = () => el.closest(".fca-app")?.classList.add("jupyter-widgets-disconnected");
  session?.kernelChanged.connect(gone);
  return () => session?.kernelChanged.disconnect(gone);
}

export default { initialize, render: renderNotice };
