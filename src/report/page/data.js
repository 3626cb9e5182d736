// The audit, and what several views derive from it.
import { html, numeral, part } from "./dom.js";

/** @type {Audit} */
export const audit = JSON.parse(part("audit").textContent);

const RANKS = new Map(audit.kinds.map((kind, rank) => [kind.name, rank]));
const UNSETTLED = new Set(["survived", "unwitnessed", "inconclusive"]);
const TEXTS = new Map(audit.detail.sources?.map((source) => [source.file, source.text]));
/** @type {Map<string, string[]>} */
const linesByFile = new Map();

/** A rejected entry shares its id with its mutant. @param {Entry} entry */
export function keyOf(entry) {
  return entry.kind === "rejected-entry" ? `rejected/${entry.id}` : entry.id;
}

export const entriesByKey = new Map(audit.entries.map((entry) => [keyOf(entry), entry]));

/** @param {Entry} entry */
export function fileOf(entry) {
  return entry.place ? audit.phrases[entry.place[0]] : "";
}

/** Lines as the YAML reader counts them. @param {string} file */
export function linesOf(file) {
  const text = TEXTS.get(file);
  const lines = linesByFile.get(file) ?? text?.replace(/^\ufeff/u, "").split(/\r\n?|\n/u) ?? [];
  linesByFile.set(file, lines);
  return lines;
}

/** The class that colours it. @param {Entry} entry */
export function toneOf(entry) {
  return entry.excused ? "excused" : entry.kind;
}

/** What blocks comes first, then the graver kind. @type {(a: Entry, b: Entry) => number} */
export const byGravity = (a, b) =>
  Number(!a.blocks) - Number(!b.blocks) || Number(RANKS.get(a.kind)) - Number(RANKS.get(b.kind));

/**
 * @template Key
 * @param {Entry[]} entries
 * @param {(entry: Entry) => Key} keyFor
 */
export function grouped(entries, keyFor) {
  /** @type {Map<Key, Entry[]>} */
  const groups = new Map();
  for (const entry of entries) {
    const key = keyFor(entry);
    const group = groups.get(key) ?? [];
    group.push(entry);
    groups.set(key, group);
  }
  return groups;
}

/** Killed, out of the mutants that a suite could kill and nobody excused. @param {Entry[]} entries */
export function scoreOf(entries) {
  const killed = entries.filter((entry) => entry.kind === "killed").length;
  const open = entries.filter((entry) => UNSETTLED.has(entry.kind) && !entry.excused).length;
  // Rounded down, so that 100% means all of them.
  const text = killed + open ? `${Math.floor((1000 * killed) / (killed + open)) / 10}%` : "–";
  return { killed, open, text };
}

/** The shares of each verdict. @param {Entry[]} entries */
export function barOf(entries) {
  const counted = entries.filter((entry) => !["unmutated", "out-of-scope"].includes(entry.kind));
  const shares = [...grouped(counted, toneOf)].map(([tone, { length }]) =>
    html("i", { class: tone, style: `flex-grow:${length}`, title: `${numeral(length)} ${tone}` }),
  );
  return html("span", { class: "bar" }, shares);
}

/** @param {Entry} entry */
export function badgeOf(entry) {
  return html("span", { class: `badge ${toneOf(entry)}` }, [entry.kind.replaceAll("-", " ")]);
}
