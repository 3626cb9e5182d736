// A mutant's edits, as a diff of the YAML.
import { audit, linesOf } from "./data.js";
import { html } from "./dom.js";

const CONTEXT_LINES = 3;

/** @type {(sign: string, number: string, content: (Node | string)[]) => HTMLElement} */
const diffLine = (sign, number, content) =>
  html("div", { class: { "-": "removed", "+": "added" }[sign] }, [
    html("span", { class: "number" }, [number]),
    html("span", { class: "sign" }, [sign]),
    html("span", { class: "text" }, content),
  ]);

/** Edits whose context would overlap go in one hunk. @param {Edit[]} edits */
function hunksOf(edits) {
  /** @type {Edit[][]} */
  const hunks = [];
  for (const edit of edits) {
    const previous = hunks.at(-1)?.at(-1);
    const isNear = previous?.[0] === edit[0] && edit[1] - previous[3] <= 2 * CONTEXT_LINES;
    if (isNear) hunks.at(-1)?.push(edit);
    else hunks.push([edit]);
  }
  return hunks;
}

/** Columns count code points. @type {(lines: string[], hunk: Edit[]) => string[]} */
const editedLines = (lines, hunk) => {
  const first = hunk[0][1];
  const edited = lines.slice(first - 1, hunk[hunk.length - 1][3]);
  for (const [, line, column, endLine, endColumn, text] of hunk.toReversed()) {
    const before = [...(edited[line - first] ?? "")].slice(0, column - 1).join("");
    const after = [...(edited[endLine - first] ?? "")].slice(endColumn - 1).join("");
    const replaced = (before + audit.phrases[text] + after).split(/\r\n?|\n/u);
    edited.splice(line - first, endLine - line + 1, ...replaced);
  }
  return edited;
};

/** How many items two lists share at each end. @type {(a: string[], b: string[]) => number[]} */
const sharedEnds = (a, b) => {
  const most = Math.min(a.length, b.length);
  let head = 0;
  let tail = 0;
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return [head, tail];
};

/** Marks the words in which a line differs. @type {(line: string, other?: string) => (Node | string)[]} */
const stressed = (line, other) => {
  if (other === undefined) return [line];
  const [words, others] = [line, other].map((text) => text.match(/\w+|[<>=!]+|./gsu) ?? []);
  const [head, tail] = sharedEnds(words, others);
  const end = words.length - tail;
  const changed = html("b", {}, [words.slice(head, end).join("")]);
  return [words.slice(0, head).join(""), changed, words.slice(end).join("")];
};

/** @param {Edit[]} hunk */
function hunkView(hunk) {
  const lines = linesOf(audit.phrases[hunk[0][0]]);
  const original = lines.slice(hunk[0][1] - 1, hunk[hunk.length - 1][3]);
  const edited = editedLines(lines, hunk);
  const [head, tail] = sharedEnds(original, edited);
  const removed = original.slice(head, original.length - tail);
  const added = edited.slice(head, edited.length - tail);
  const start = hunk[0][1] - 1 + head;
  const end = start + removed.length;
  const isPaired = removed.length === added.length;
  /** @type {(from: number, to: number) => HTMLElement[]} */
  const context = (from, to) =>
    lines.slice(from, to).map((line, i) => diffLine(" ", `${from + i + 1}`, [line]));
  return html("div", { class: "diff" }, [
    ...context(Math.max(start - CONTEXT_LINES, 0), start),
    ...removed.map((line, i) =>
      diffLine("-", `${start + i + 1}`, stressed(line, isPaired ? added[i] : undefined)),
    ),
    ...added.map((line, i) => diffLine("+", "", stressed(line, isPaired ? removed[i] : undefined))),
    ...context(end, end + CONTEXT_LINES),
  ]);
}

/** @param {Entry} entry */
export function diffOf(entry) {
  const edits = entry.edits?.filter(([file]) => linesOf(audit.phrases[file]).length);
  return hunksOf(edits ?? []).map(hunkView);
}
