// The legend and the key: they stay at the foot of the canvas, and flow to its width.

// biome-ignore lint/correctness/noUnusedVariables: the viewer's files are joined
class Footer {
  height = 0;

  constructor(svg) {
    const [legend, key] = [".fca-legend", ".fca-key"].map((selector) => svg.querySelector(selector));
    const shapes = [...(legend?.children ?? [])];
    this.items = (legend?.dataset.items.split(" ") ?? []).map(numbers).map(([count, left, y, width]) => {
      return { group: gathered(legend, shapes.splice(0, count)), start: [left, y], width };
    });
    this.words = [...(key?.children ?? [])].map((text) => text.textContent).join(" ");
    this.group = add(svg, "g", { class: "fca-foot" });
    this.paper = add(this.group, "rect", { class: "fca-paper" });
    if (legend) this.group.append(legend);
    this.key = this.group.appendChild(key ?? add(svg, "g"));
  }

  // `words` stand in for the key.
  flow([width, height], lettering, words = this.words) {
    const scale = Math.max(lettering, LEAST_TEXT / FONT_SIZES["fca-note"]);
    const [size, gap] = [FONT_SIZES["fca-note"] * scale, 14 * scale];
    const rows = [];
    for (const item of this.items) {
      if (!rows.length || rows.at(-1).width + gap + item.width * scale > width - 12) rows.push({ items: [], width: -gap });
      rows.at(-1).items.push(item);
      rows.at(-1).width += gap + item.width * scale;
    }
    const lines = words ? wrapped(words, size, width - 16) : [];
    const [rowHeight, lineHeight] = [1.9 * size, 1.25 * size];
    this.height = rows.length || lines.length ? rows.length * rowHeight + lines.length * lineHeight + 6 : 0;
    let y = height - this.height;
    write(this.paper, { y, width, height: this.height });
    for (const row of rows) {
      let x = Math.max((width - row.width) / 2, 4);
      for (const item of row.items) {
        put(item.group, item.start, [x, y + rowHeight / 2 + 1], scale);
        x += item.width * scale + gap;
      }
      y += rowHeight;
    }
    this.key.replaceChildren();
    for (const [i, line] of lines.entries()) {
      const place = { x: width / 2, y: y + (i + 1) * lineHeight - 1, "text-anchor": "middle" };
      add(this.key, "text", { class: "fca-note", ...place }, line).style.fontSize = `${size}px`;
    }
  }
}
