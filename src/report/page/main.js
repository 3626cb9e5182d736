// The header, the keys, and drawing the view that the address names.
import { audit, barOf, keyOf, scoreOf } from "./data.js";
import { field, fill, html, numeral, part, printable, prose } from "./dom.js";
import { lifecyclesView } from "./lifecycles.js";
import { mutantsView, prepareFilters } from "./mutants.js";
import { showPanel } from "./panel.js";
import { adjust, currentRoute, linkWith } from "./route.js";
import { scoresView } from "./scores.js";
import { prepareFiles, sourceView } from "./source.js";

/** @type {Map<string, View>} */
const VIEWS = new Map([
  ["mutants", mutantsView],
  ["source", sourceView],
  ["scores", scoresView],
  ["lifecycles", lifecyclesView],
]);

/** @type {ReturnType<View>} */
let listing;

function render() {
  const route = currentRoute();
  const shown = VIEWS.has(route.view) ? route.view : "mutants";
  for (const name of VIEWS.keys()) part(name).hidden = name !== shown;
  listing = VIEWS.get(shown)?.(route);
  showPanel(listing?.selected);
  const id = listing?.selected ? keyOf(listing.selected) : route.id;
  for (const view of VIEWS.keys()) {
    part(`tab-${view}`).setAttribute("href", linkWith({ view, id, file: "" }));
    part(`tab-${view}`).ariaCurrent = view === shown ? "page" : null;
  }
}

/** @type {(direction: number, onlyBlocking: boolean) => void} */
const step = (direction, onlyBlocking) => {
  if (!listing?.selected) return;
  const { entries, selected } = listing;
  let index = entries.indexOf(selected) + direction;
  while (onlyBlocking && entries[index] && !entries[index].blocks) index += direction;
  // The verdict filter is pinned, so that it does not follow the selection.
  const show = part("chips").querySelector("[aria-current]")?.getAttribute("data-show") ?? "";
  if (entries[index]) adjust({ id: keyOf(entries[index]), show });
};

function switchTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
}

function showKeys() {
  /** @type {HTMLDialogElement} */ (part("keys")).showModal();
}

function startSearch() {
  adjust({ view: "" });
  field("search").focus();
}

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
  j: () => step(1, false),
  k: () => step(-1, false),
  ArrowDown: () => step(1, false),
  ArrowUp: () => step(-1, false),
  n: () => step(1, true),
  p: () => step(-1, true),
  t: switchTheme,
  "/": startSearch,
  "?": showKeys,
  ...Object.fromEntries(
    [...VIEWS.keys()].map((view, index) => [index + 1, () => part(`tab-${view}`).click()]),
  ),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isArrow = event.key.startsWith("Arrow");
  const isTyping = event.target === field("search");
  if (isTyping && ["Enter", "Escape"].includes(event.key)) field("search").blur();
  if (event.target instanceof HTMLSelectElement || (isArrow ? !listing : isTyping)) return;
  const action = KEYS[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function showFacts() {
  const { baseline, known_failures: declared } = audit.detail;
  const facts = [
    ...(declared?.failures ?? []).map(
      (known) =>
        `known failure \`${known.scenario}\`: ${known.reason} (tracking ${known.tracking})`,
    ),
    ...baseline.not_scored.map(({ scenario, status }) => `not scored \`${scenario}\`: ${status}`),
  ];
  const summary = [
    `Baseline: ${numeral(baseline.scenarios)} scenario(s), ${numeral(baseline.refusals)} refusal(s)`,
    ...(facts.length ? [`${numeral(facts.length)} known to fail or not scored`] : []),
    ...audit.conditions,
  ];
  fill(part("facts"), [
    html("summary", { class: facts.length ? "" : "bare" }, prose(summary.join(" · "))),
    html(
      "ul",
      {},
      facts.map((fact) => html("li", {}, prose(fact))),
    ),
  ]);
}

function showHeader() {
  document.title = printable(`Mutation audit of ${audit.subject}`);
  fill(part("subject"), prose(`Mutation audit of ${audit.subject}`));
  const [word, why] = audit.standing.split(/: (.*)/su);
  const badge = html("span", { class: `badge ${word.toLowerCase()}` }, [word]);
  fill(part("standing"), [badge, html("span", {}, prose(why))]);
  const { killed, open, text } = scoreOf(audit.entries);
  const caption = `${numeral(killed)} of ${numeral(killed + open)} killed`;
  fill(part("overall"), [html("b", {}, [text]), caption, barOf(audit.entries)]);
  fill(
    part("tabs"),
    [...VIEWS.keys()].map((view) => html("a", { id: `tab-${view}` }, [view])),
  );
  showFacts();
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
document.documentElement.dataset.theme = prefersDark ? "dark" : "light";
part("theme").addEventListener("click", switchTheme);
part("show-keys").addEventListener("click", showKeys);
addEventListener("keydown", onKey);
addEventListener("hashchange", render);
showHeader();
prepareFilters();
prepareFiles();
render();
