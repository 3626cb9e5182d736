// What html.c writes into the page. A Phrase is an index into `phrases`.

type Phrase = number;
type Place = [file: Phrase, line: number, column: number, endLine: number, endColumn: number];
type Edit = [...place: Place, text: Phrase];
type Note = [label: Phrase, text: Phrase, isSequence: number, count: number, ...shown: Phrase[]];

interface Entry {
  kind: string;
  id: string;
  text: string;
  class: string;
  domain: string;
  transition?: string;
  place?: Place;
  blocks?: true;
  excused?: true;
  notes?: Note[];
  edits?: Edit[];
}

interface Lifecycle {
  entity: string;
  initial: string;
  states: string[];
  terminal?: string[];
  transitions?: { name: string; from?: string[]; to: string }[];
}

interface Audit {
  subject: string;
  standing: string;
  conditions: string[];
  /** The gravest first, which is also the order of `entries`. */
  kinds: { name: string; meaning: string }[];
  entries: Entry[];
  phrases: string[];
  /** specmut-audit/1 without its mutants and sites. */
  detail: {
    baseline: {
      scenarios: number;
      refusals: number;
      not_scored: { scenario: string; status: string }[];
    };
    known_failures?: { failures: { scenario: string; reason: string; tracking: string }[] };
    sources?: { file: string; text: string }[];
    lifecycles?: Lifecycle[];
  };
}

/** What the address says after `#`. An empty member is left out of it. */
interface Route {
  view: string;
  id: string;
  show: string;
  class: string;
  domain: string;
  search: string;
  file: string;
}

/** A view draws itself for a route. One that lists entries returns them, and the one selected. */
type View = (route: Route) => { entries: Entry[]; selected: Entry | undefined } | undefined;

type Point = { x: number; y: number };
type Box = Point & { width: number; height: number };

/** A graph once dagre has filled in the positions, which its own types leave optional. */
interface Layout {
  graph(): Box;
  node(name: string): Box;
  edge(from: string, to: string, name?: string): Point & { points: Point[] };
}

declare const dagre: typeof import("@dagrejs/dagre");
