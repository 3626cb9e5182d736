// Scores by domain and by class.
import { audit, barOf, grouped, scoreOf, toneOf } from "./data.js";
import { fill, html, numeral, part } from "./dom.js";
import { linkTo } from "./route.js";

/** @type {(name: Node | string, entries: Entry[], tones: string[]) => HTMLElement} */
const scoreRow = (name, entries, tones) => {
  const groups = grouped(entries, toneOf);
  const counts = tones.map((tone) => {
    const count = groups.get(tone)?.length;
    return html("td", { class: count ? tone : "zero" }, [numeral(count ?? 0)]);
  });
  return html("tr", {}, [
    html("th", { scope: "row" }, [name]),
    html("td", {}, [barOf(entries)]),
    html("td", {}, [html("b", {}, [scoreOf(entries).text])]),
    ...counts,
  ]);
};

/** The weakest first. @param {"domain" | "class"} key */
function scoreTable(key) {
  const tones = [...grouped(audit.entries, toneOf).keys()];
  const rows = [...grouped(audit.entries, (entry) => entry[key])]
    .map(([name, entries]) => ({ name, entries, open: scoreOf(entries).open }))
    .sort((a, b) => b.open - a.open || (a.name < b.name ? -1 : 1))
    .map(({ name, entries }) => {
      const link = html("a", { href: linkTo({ show: "all", [key]: name }) }, [name]);
      return scoreRow(link, entries, tones);
    });
  const headings = [key, "", "score", ...tones].map((text) => html("th", { scope: "col" }, [text]));
  return html("table", { id: `by-${key}` }, [
    html("thead", {}, [html("tr", {}, headings)]),
    html("tbody", {}, rows),
    html("tfoot", {}, [scoreRow("total", audit.entries, tones)]),
  ]);
}

/** @type {View} */
export const scoresView = () => {
  if (part("scores").childElementCount) return;
  fill(part("scores"), [
    html("p", { class: "quiet" }, [
      "The score is the share killed of the mutants that are killed, survived, unwitnessed or " +
        "inconclusive. Those excused, by an accepted entry or by --allow, are counted apart.",
    ]),
    html("h2", {}, ["By domain"]),
    scoreTable("domain"),
    html("h2", {}, ["By class"]),
    scoreTable("class"),
  ]);
};
