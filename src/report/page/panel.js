// The selected entry: its edit, why it got its verdict, and what to do next.
import { audit, badgeOf, fileOf, keyOf } from "./data.js";
import { diffOf } from "./diff.js";
import { breakable, fill, html, numeral, part, prose } from "./dom.js";
import { linkTo, linkWith } from "./route.js";

const VALUE_LABELS = new Set(["expected", "actual", "the original", "the mutant"]);

/** @param {Note} note */
function noteView([labelPhrase, textPhrase, isSequence, count, ...shown]) {
  const [label, text] = [audit.phrases[labelPhrase], audit.phrases[textPhrase]];
  const items = shown.map((item) => html("li", {}, breakable(audit.phrases[item])));
  const omitted = count - shown.length;
  return [
    html("dt", {}, [count > 1 && !isSequence ? `${label} (${numeral(count)})` : label]),
    html("dd", {}, [
      ...(VALUE_LABELS.has(label) ? [html("samp", {}, [text])] : prose(text)),
      count > 0 && html(isSequence ? "ol" : "ul", {}, items),
      omitted > 0 && html("p", { class: "quiet" }, [`and ${numeral(omitted)} more`]),
    ]),
  ];
}

/** @param {Entry} entry */
function panelContent(entry) {
  const id = keyOf(entry);
  const notes = entry.notes ?? [];
  const remedy = notes.find(([label]) => audit.phrases[label] === "next");
  const meaning = audit.kinds.find((kind) => kind.name === entry.kind)?.meaning;
  return [
    html("p", { class: "verdict" }, [badgeOf(entry), html("span", { class: "quiet" }, [meaning])]),
    html("h2", {}, breakable(entry.id)),
    html("p", { class: "links" }, [
      entry.place &&
        html("a", { id: "to-source", href: linkWith({ view: "source", id, file: "" }) }, [
          `${fileOf(entry)}:${entry.place[1]}:${entry.place[2]}`,
        ]),
      html("a", { id: "permalink", href: linkTo({ id }) }, ["Link to this"]),
    ]),
    html("p", { class: "change" }, prose(entry.text)),
    ...diffOf(entry),
    remedy &&
      html("p", { class: "remedy" }, [
        html("b", {}, ["Next: "]),
        ...prose(audit.phrases[remedy[1]]),
      ]),
    html("dl", {}, notes.filter((note) => note !== remedy).flatMap(noteView)),
  ];
}

/** @param {Entry | undefined} entry */
export function showPanel(entry) {
  const panel = fill(part("panel"), entry ? panelContent(entry) : []);
  panel.hidden = !entry;
  panel.scrollTop = 0;
}
