// The front end of editor.grid.Grid. Row -1 holds the attributes' names, column -1 the objects'.

const HELP =
  "Cross table. Arrow keys move. Space sets a cross or chooses a name. On a name, typing or F2 renames and " +
  "Delete removes. Ctrl+V pastes, Ctrl+C copies the table, Ctrl+Z undoes.";
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
Object.assign(MOVES, { Home: [0, -Infinity], End: [0, Infinity], PageUp: [-10, 0], PageDown: [10, 0] });
const LONGEST_LEVEL_NAME = 3;
const MOST_ROOMY = 14;

function make(name, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(name), properties));
}

function asSpreadsheet({ names: [objects, attributes], rows }) {
  // The apostrophe keeps a name from being run as a formula; pasting it back removes it.
  const cell = (name) => `"${name.replace(/^'*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  const lines = objects.map((name, i) => [cell(name), ...[...rows[i]].map((mark) => (mark === "1" ? "x" : ""))]);
  return [["", ...attributes.map(cell)], ...lines].map((line) => `${line.join("\t")}\n`).join("");
}

function render({ model, el }) {
  el.classList.add("fca-grid");
  keepKeys(el);
  const table = make("table", el, { role: "grid", ariaLabel: HELP });
  let names = [[], []];
  let built = null;
  let cursor = [0, 0];
  let field = null;

  const cellAt = ([row, column]) => table.rows[row + 1]?.cells[column + 1];
  const placeOf = (cell) => [cell.parentElement.rowIndex - 1, cell.cellIndex - 1];
  const axisOf = ([row, column]) => (row < 0 === column < 0 ? null : Number(row < 0));
  const hasFocus = () => el.contains(document.activeElement);

  // Only the rows and the columns of names go on to a last cell, which adds one.
  function moveTo([row, column], focus) {
    const left = cellAt(cursor);
    const clamp = (value, last) => Math.max(-1, Math.min(value, last));
    const down = clamp(row, names[0].length - (column < 0 ? 0 : 1));
    cursor = [down, clamp(column, names[1].length - (down < 0 ? 0 : 1))];
    cellAt(cursor).tabIndex = 0;
    if (focus) cellAt(cursor).focus();
    if (left && left !== cellAt(cursor)) left.tabIndex = -1;
  }

  function build() {
    const focused = hasFocus();
    field = null;
    table.replaceChildren();
    table.classList.toggle("fca-dense", names.some((side) => side.length > MOST_ROOMY));
    const label = (row, scope) => make("span", make("th", row, { scope }));
    const adder = (row, title) => make("th", row, { textContent: "+", className: "fca-add", title, ariaLabel: title });
    const [head, body] = [table.createTHead().insertRow(), table.createTBody()];
    make("th", head);
    for (const _ of names[1]) label(head, "col");
    adder(head, "Add an attribute");
    for (const _ of names[0]) {
      const row = make("tr", body);
      label(row, "row");
      for (const _ of names[1]) make("td", row);
    }
    adder(make("tr", body), "Add an object");
    moveTo(cursor, focused);
  }

  // The cells stay, and with them a double click under way and an open text box.
  function writeNames() {
    table.classList.toggle("fca-upright", names[1].some((name) => name.length > LONGEST_LEVEL_NAME));
    const write = (cell, name) => (cell.title = cell.firstChild.textContent = name);
    for (const [j, name] of names[1].entries()) write(cellAt([-1, j]), name);
    for (const [i, name] of names[0].entries()) {
      const [heading, ...cells] = table.rows[i + 1].cells;
      write(heading, name);
      for (const [j, cell] of cells.entries()) cell.title = `${name}: ${names[1][j]}`;
    }
  }

  function show() {
    const now = model.get("table");
    if (built !== JSON.stringify(now.names)) {
      const resized = built === null || names.some((side, axis) => side.length !== now.names[axis].length);
      [names, built] = [now.names, JSON.stringify(now.names)];
      if (resized) build();
      writeNames();
    }
    const flags = (sets) => names.map((side, axis) => side.map(Set.prototype.has, new Set(sets[axis])));
    const [chosen, lit] = [flags(now.chosen), flags(now.lit)];
    const rows = [...table.rows];
    for (const [axis, side] of names.entries()) {
      for (const i of side.keys()) {
        const cell = axis ? rows[0].cells[i + 1] : rows[i + 1].cells[0];
        cell.ariaSelected = chosen[axis][i];
        cell.classList.toggle("fca-derived", lit[axis][i]);
      }
    }
    for (const [i, marks] of now.rows.entries()) {
      for (const [j, mark] of [...marks].entries()) {
        const [cell, text] = [rows[i + 1].cells[j + 1], mark === "1" ? "×" : ""];
        if (cell.textContent !== text) cell.textContent = text;
        cell.classList.toggle("fca-rectangle", lit[0][i] && lit[1][j]);
      }
    }
  }

  function rename(axis, name) {
    const index = names[axis].indexOf(name);
    if (index < 0 || field) return;
    moveTo(axis ? [-1, index] : [index, -1], true);
    const cell = cellAt(cursor);
    const input = make("input", cell, { type: "text", value: name, ariaLabel: `New name for ${name}` });
    input.classList.toggle("fca-leftward", cell.getBoundingClientRect().left + 150 > el.getBoundingClientRect().right && axis === 1);
    function close(keep, refocus) {
      if (field !== input) return;
      field = null;
      if (refocus) cell.focus();
      input.remove();
      if (keep && input.value !== name) act(model, "rename", axis, name, input.value);
    }
    input.onblur = () => close(true, false);
    input.onkeydown = (event) => {
      if (event.isComposing || !["Enter", "Escape", "Tab"].includes(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
      close(event.key !== "Escape", true);
      const next = Math.max(0, index + (event.shiftKey ? -1 : 1));
      if (event.key === "Tab") moveTo(axis ? [-1, next] : [next, -1], true);
    };
    field = input;
    input.focus();
    input.select();
  }

  // The axis and the name under the cursor; a cell that adds has no name.
  function heading() {
    const axis = axisOf(cursor);
    return [axis, names[axis]?.[cursor[axis]]];
  }

  function press() {
    const [[row, column], [axis, name]] = [cursor, heading()];
    if (row >= 0 && column >= 0) act(model, "toggle", names[0][row], names[1][column]);
    else if (axis === null) act(model, "clear");
    else if (name === undefined) act(model, "add", axis);
    else act(model, "pick", axis, name);
  }

  // Acting on the way down is quicker, and comes before a pending rename changes the names.
  function point(event) {
    const cell = event.target.closest("td, th");
    if (!cell || event.target === field || event.button) return;
    // By way of the notebook, the focus would restyle the whole page twice.
    event.preventDefault();
    moveTo(placeOf(cell), false);
    press();
    cell.focus();
  }
  table.addEventListener("mousedown", point);
  // Assistive technology clicks without a mouse.
  table.addEventListener("click", (event) => event.detail === 0 && point(event));
  table.addEventListener("dblclick", ({ target }) => {
    if (target.closest("th") && heading()[1] !== undefined) rename(...heading());
  });
  table.addEventListener("keydown", (event) => {
    const [key, [axis, name]] = [event.key, heading()];
    const command = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    if (command || field) return;
    // The box opens with its text selected, so the letter that is on its way replaces it.
    if (name !== undefined && key !== " " && ([...key].length === 1 || key === "Dead")) return rename(axis, name);
    if (MOVES[key]) moveTo(cursor.map((place, i) => place + MOVES[key][i]), true);
    else if (key === " " || key === "Enter" || (key === "x" && axis === null)) press();
    else if (key === "Escape") act(model, "clear");
    else if (key === "F2" && name !== undefined) rename(axis, name);
    else if (["Delete", "Backspace"].includes(key) && name !== undefined) act(model, "remove", axis, name);
    else return;
    event.preventDefault();
    event.stopPropagation();
  });

  table.addEventListener("focusout", ({ relatedTarget }) => table.contains(relatedTarget) || act(model, "cursor", ...cursor));

  // Browsers differ on which element gets these events when the focus is not in a text box.
  function clipboard(event) {
    if (!hasFocus() || field) return;
    if (event.type === "paste") act(model, "paste", event.clipboardData.getData("text/plain"), ...cursor);
    else event.clipboardData.setData("text/plain", asSpreadsheet(model.get("table")));
    event.preventDefault();
    event.stopPropagation();
  }
  const listening = new AbortController();
  for (const type of ["paste", "copy"]) document.addEventListener(type, clipboard, { capture: true, signal: listening.signal });

  // Of several views of one editor, only the one last used opens the text box.
  let used = false;
  const notice = ({ target }) => (used = Boolean(el.closest(".fca-app")?.contains(target)));
  for (const type of ["pointerdown", "keydown"]) document.addEventListener(type, notice, { capture: true, signal: listening.signal });
  model.on("msg:custom", (message) => message.rename && used && rename(...message.rename));
  model.on("change:table", show);
  show();
  return () => listening.abort();
}

export default { initialize, render };
