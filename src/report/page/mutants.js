// The list of mutants and sites, with its filters.
import { audit, badgeOf, entriesByKey, fileOf, grouped, keyOf } from "./data.js";
import { field, fill, html, numeral, part, prose } from "./dom.js";
import { adjust, linkWith } from "./route.js";
import { Rows } from "./rows.js";

const list = new Rows(part("list"), 54);
const needsAttention = audit.entries.some((entry) => entry.blocks);
/** @type {Map<Entry, string>} */
const searchTexts = new Map();

/** @param {Entry} entry */
function searchTextOf(entry) {
  const known = searchTexts.get(entry);
  if (known) return known;
  const notes = entry.notes?.map(([, text]) => audit.phrases[text]) ?? [];
  const transition = entry.transition ? `[${entry.transition}]` : "";
  const parts = [entry.id, entry.kind, entry.text, fileOf(entry), transition, ...notes];
  const text = parts.join("\n").toLowerCase();
  searchTexts.set(entry, text);
  return text;
}

/** All the filters but the verdict's. @param {Route} route */
function entriesMatching(route) {
  const words = route.search.toLowerCase().split(/\s+/u).filter(Boolean);
  return audit.entries.filter(
    (entry) =>
      (!route.class || entry.class === route.class) &&
      (!route.domain || entry.domain === route.domain) &&
      words.every((word) => searchTextOf(entry).includes(word)),
  );
}

/** @type {(entry: Entry, show: string) => boolean} */
const isShown = (entry, show) =>
  show === "all" || show === entry.kind || (show === "attention" && Boolean(entry.blocks));

/** The page opens on what needs attention, unless a link or a search asks for more. @param {Route} route */
function shownVerdict(route) {
  if (route.show) return route.show;
  const linked = entriesByKey.get(route.id);
  return needsAttention && !route.search && (!linked || linked.blocks) ? "attention" : "all";
}

/** @type {(matching: Entry[], shown: string) => void} */
const showChips = (matching, shown) => {
  const present = new Set(audit.entries.map((entry) => entry.kind));
  const hadFocus = part("chips").contains(document.activeElement);
  const chips = ["attention", "all", ...present].map((show) => {
    const count = matching.filter((entry) => isShown(entry, show)).length;
    const attributes = {
      class: `chip ${show}`,
      href: linkWith({ show, id: "" }),
      "data-show": show,
      "aria-current": show === shown ? "true" : undefined,
    };
    const name = show === "attention" ? "needs attention" : show.replaceAll("-", " ");
    return html("a", attributes, [`${name} `, html("b", {}, [numeral(count)])]);
  });
  fill(part("chips"), chips);
  if (hadFocus) chips.find((chip) => chip.ariaCurrent)?.focus();
};

/** @type {(entry: Entry, isSelected: boolean, show: string) => HTMLElement} */
const listRow = (entry, isSelected, show) =>
  html(
    "a",
    {
      class: "row",
      href: linkWith({ id: keyOf(entry), show }),
      "aria-current": isSelected ? "true" : undefined,
      tabindex: isSelected ? 0 : -1,
    },
    [
      badgeOf(entry),
      html("span", { class: "id", title: entry.id }, [entry.id]),
      html("span", { class: "quiet" }, prose(entry.text)),
    ],
  );

/** @type {View} */
export const mutantsView = (route) => {
  const show = shownVerdict(route);
  const matching = entriesMatching(route);
  const entries = matching.filter((entry) => isShown(entry, show));
  const index = Math.max(
    entries.findIndex((entry) => keyOf(entry) === route.id),
    0,
  );
  showChips(matching, show);
  for (const name of /** @type {const} */ (["search", "class", "domain"])) {
    if (field(name).value !== route[name]) field(name).value = route[name];
  }
  fill(part("shown"), [`${numeral(entries.length)} of ${numeral(audit.entries.length)}`]);
  const isSettled = show === "attention" && !needsAttention;
  fill(part("nothing"), [
    isSettled ? "Nothing needs attention." : "Nothing matches these filters.",
  ]);
  part("nothing").hidden = entries.length > 0;
  list.show(entries.length, (row) => listRow(entries[row], row === index, show), index);
  return { entries, selected: entries[index] };
};

export function prepareFilters() {
  for (const name of /** @type {const} */ (["class", "domain"])) {
    const values = [...grouped(audit.entries, (entry) => entry[name]).keys()].sort();
    const options = values.map((value) => html("option", { value }, [value]));
    fill(field(name), [html("option", { value: "" }, [`Every ${name}`]), ...options]);
  }
  for (const name of ["search", "class", "domain"]) {
    field(name).addEventListener("input", () => adjust({ [name]: field(name).value, id: "" }));
  }
}
