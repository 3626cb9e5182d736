// The YAML, with each site marked by its verdict.
import { audit, byGravity, entriesByKey, fileOf, grouped, keyOf, linesOf, toneOf } from "./data.js";
import { fill, html, part } from "./dom.js";
import { adjust, linkWith } from "./route.js";
import { Rows } from "./rows.js";

const MOST_DOTS = 6;
const YAML_TOKENS =
  /("(?:[^"\\]|\\.)*"|(?<![\w])'[^']*')|((?<=^|\s)#.*)|([\w.-]{1,80}(?=:(?:\s|$)))/gu;

const sourceRows = new Rows(part("lines"), 22);
const chooser = /** @type {HTMLSelectElement} */ (part("file"));
const entriesByFile = grouped(audit.entries, fileOf);
const files = audit.detail.sources?.map((source) => source.file) ?? [];

/** @type {(entry: Entry) => number} */
const lineOf = (entry) => entry.place?.[1] ?? 0;
/** @type {(entry: Entry) => number} */
const columnOf = (entry) => entry.place?.[2] ?? 0;

/** @param {string} text */
function highlighted(text) {
  const pieces = text.split(YAML_TOKENS);
  return pieces.map((piece, index) => {
    const token = ["", "string", "comment", "key"][index % 4];
    return piece && token ? html("span", { class: token }, [piece]) : piece;
  });
}

/** The line, with the gravest or the selected site underlined. @type {(text: string, entry?: Entry) => HTMLElement} */
const markedText = (text, entry) => {
  if (!entry?.place) return html("span", {}, highlighted(text));
  const [, line, column, endLine, endColumn] = entry.place;
  const characters = [...text];
  const end = endLine === line ? endColumn - 1 : characters.length;
  const href = linkWith({ id: keyOf(entry), file: "" });
  return html("span", {}, [
    ...highlighted(characters.slice(0, column - 1).join("")),
    html("a", { class: `site ${toneOf(entry)}`, href, tabindex: -1 }, [
      characters.slice(column - 1, end).join(""),
    ]),
    ...highlighted(characters.slice(end).join("")),
  ]);
};

/** @type {(entry: Entry, selected?: Entry) => HTMLElement} */
const dot = (entry, selected) =>
  html("a", {
    class: `dot ${toneOf(entry)}`,
    href: linkWith({ id: keyOf(entry), file: "" }),
    title: `${entry.kind} ${entry.id}`,
    "aria-current": entry === selected ? "true" : undefined,
  });

/** @type {(number: number, text: string, sites: Entry[], selected?: Entry) => HTMLElement} */
const sourceLine = (number, text, sites, selected) => {
  const ordered = sites.toSorted(byGravity);
  const isSelected = selected !== undefined && sites.includes(selected);
  const shown = ordered.length > MOST_DOTS ? ordered.slice(0, MOST_DOTS - 2) : ordered;
  // Each click on the count opens the next of the sites that have no dot.
  const folded = ordered.slice(shown.length);
  const next = folded[(folded.findIndex((entry) => entry === selected) + 1) % folded.length];
  const tone = ordered[0]?.blocks ? `blocking ${toneOf(ordered[0])}` : "";
  return html("div", { class: `line ${tone} ${isSelected ? "selected" : ""}` }, [
    html("span", { class: "dots" }, [
      ...shown.map((entry) => dot(entry, selected)),
      next && html("a", { href: linkWith({ id: keyOf(next), file: "" }) }, [`+${folded.length}`]),
    ]),
    html("span", { class: "number" }, [`${number}`]),
    markedText(text, isSelected ? selected : ordered[0]),
  ]);
};

/** @type {View} */
export const sourceView = (route) => {
  const linked = entriesByKey.get(route.id) ?? audit.entries[0];
  const file = route.file || (linked && fileOf(linked)) || files[0] || "";
  const sites = entriesByFile.get(file) ?? [];
  const entries = sites.toSorted((a, b) => lineOf(a) - lineOf(b) || columnOf(a) - columnOf(b));
  const selected = entries.includes(linked) ? linked : entries.toSorted(byGravity).at(0);
  const byLine = grouped(entries, lineOf);
  const lines = files.includes(file) ? linesOf(file) : ["# This report holds no copy of the file."];
  chooser.selectedIndex = files.indexOf(file);
  sourceRows.show(
    lines.length,
    (index) => sourceLine(index + 1, lines[index], byLine.get(index + 1) ?? [], selected),
    selected ? lineOf(selected) - 1 : 0,
  );
  return { entries, selected };
};

export function prepareFiles() {
  const options = files.map((file) => {
    const count = entriesByFile.get(file)?.filter((entry) => entry.blocks).length;
    return html("option", {}, [count ? `${file} (${count} to attend to)` : file]);
  });
  fill(chooser, options);
  chooser.addEventListener("input", () => adjust({ file: files[chooser.selectedIndex], id: "" }));
  const tones = [...grouped(audit.entries, toneOf).keys()];
  const keys = tones.map((tone) => html("span", {}, [html("i", { class: `dot ${tone}` }), tone]));
  fill(part("legend"), keys);
}
