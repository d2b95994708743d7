"""Real JupyterLab on loopback, driven through Chromium. The benchmarks use it too."""

import json
import os
import shutil
import subprocess
import sys
import time
from ast import literal_eval
from contextlib import contextmanager
from itertools import count

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect, sync_playwright

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS / 3)

_PANEL = "window.jupyterapp?.shell.currentWidget"
_IDLE = f"{_PANEL}?.sessionContext?.session?.kernel?.status == 'idle'"
_EVALUATE = f"""async expression => {{
  const request = {{code: "", silent: true, user_expressions: {{value: expression}}}};
  const reply = await {_PANEL}.sessionContext.session.kernel.requestExecute(request).done;
  return reply.content.user_expressions.value;
}}"""
_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        yield browser
        browser.close()


@contextmanager
def jupyterlab(browser, folder, command=(sys.executable, "-m", "jupyterlab")):
    """A server whose notebooks and settings all stay in ``folder``."""
    private = folder / ".jupyter"
    for name, values in _SETTINGS.items():
        path = private / "lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    places = {f"JUPYTER_{name}_DIR": str(private) for name in ("CONFIG", "DATA", "RUNTIME")}
    places["FCA_EXPLORE_DRAFTS"] = str(private / "drafts")
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"]
    offline = "--LabApp.extension_manager=readonly"
    with (
        (private / "log").open("w") as log,
        subprocess.Popen(
            [*command, *options, offline], cwd=folder, env=os.environ | places, stderr=log
        ) as server,
    ):
        try:
            # The server writes this page right after the file with its address.
            while not any(private.glob("jpserver-*-open.html")):
                assert server.poll() is None, (private / "log").read_text()
                time.sleep(0.1)
            yield Lab(browser, folder, json.loads(next(private.glob("jp*.json")).read_text()))
        finally:
            server.terminate()


class Lab:
    def __init__(self, browser, folder, server):
        self.browser, self.folder, self.server = browser, folder, server
        self._numbers = count()

    def run(self, *cells, **options):
        """A new notebook of these code cells, run to its end. Use it in a ``with`` statement."""
        name = f"test-{next(self._numbers)}.ipynb"
        cells = [new_code_cell(code) for code in ("import fca_explore as fca", *cells)]
        nbformat.write(
            new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), self.folder / name
        )
        return self.open(name, **options)

    @contextmanager
    def open(self, name, run=True, dark=False, size=(1440, 1000)):
        page = self.browser.new_page(viewport={"width": size[0], "height": size[1]})
        page.set_default_timeout(PATIENCE_MS)
        notebook = Notebook(page)
        url, token = self.server["url"], self.server["token"]
        page.goto(f"{url}lab/workspaces/w{next(self._numbers)}/tree/{name}?token={token}")
        page.wait_for_function(_IDLE)
        page.evaluate("async () => { await jupyterapp.restored }")
        notebook.command("application:toggle-left-area")
        notebook.theme(dark)
        page.on("pageerror", lambda error: notebook.errors.append(error.stack or str(error)))
        try:
            if run:
                notebook.run_all()
            yield notebook
            assert not notebook.errors, notebook.errors
        finally:
            page.evaluate(f"{_PANEL}.sessionContext.shutdown()")
            page.close()


class Notebook:
    def __init__(self, page):
        self.page, self.errors = page, []

    def command(self, name, arguments=None):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args ?? {}) }"
        self.page.evaluate(script, [name, arguments])

    def save(self):
        """Save, wait until nothing is left to save, and return the file's path in the server."""
        self.command("docmanager:save")
        self.evaluate("0")
        self.page.wait_for_function(f"!{_PANEL}.context.model.dirty")
        return self.page.evaluate(f"{_PANEL}.context.path")

    def reload(self):
        self.page.reload()
        self.page.wait_for_function(_IDLE)

    def theme(self, dark):
        name = f"JupyterLab {'Dark' if dark else 'Light'}"
        if self.page.locator("body").get_attribute("data-jp-theme-name") != name:
            self.command("apputils:change-theme", {"theme": name})
            self.page.locator(f"body[data-jp-theme-name='{name}']").wait_for(state="attached")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.evaluate("0")
        errors = self.page.locator(".jp-OutputArea [data-mime-type$='stderr']")
        assert not errors.all_inner_texts()

    def evaluate(self, expression):
        """The value, a Python literal, of an expression in the notebook's kernel."""
        reply = self.page.evaluate(_EVALUATE, f"repr({expression})")
        assert reply["status"] == "ok", reply.get("evalue")
        return literal_eval(literal_eval(reply["data"]["text/plain"]))
