// Each entity's lifecycle as a diagram, with its weak transitions marked.
import { audit, byGravity, grouped, toneOf } from "./data.js";
import { fill, html, numeral, part, svg } from "./dom.js";
import { linkTo } from "./route.js";

/** @typedef {{name: string, from: string, to: string, href: string, entries: Entry[]}} Arrow */

const CHARACTER_WIDTH = 7.3;
// Layout takes more than linear time, so a larger diagram waits to be asked for.
const MOST_ARROWS = 120;
const START = " start";

/** @type {(arrow: Arrow) => Entry[]} */
const weaknessesOf = (arrow) => arrow.entries.filter((entry) => entry.blocks);

/** An arrow for each state that a transition leaves. @type {(lifecycle: Lifecycle, byTransition: Map<string | undefined, Entry[]>) => Arrow[]} */
const arrowsOf = (lifecycle, byTransition) =>
  (lifecycle.transitions ?? []).flatMap(({ name, from, to }) => {
    const qualified = `${lifecycle.entity}.${name}`;
    const href = linkTo({ show: "all", search: `[${qualified}]` });
    return (from ?? []).map((state) => {
      const entries = (byTransition.get(qualified) ?? [])
        .filter((entry) => entry.class !== "from-drop" || entry.id.endsWith(`/${state}`))
        .sort(byGravity);
      return { name, from: state, to, href, entries };
    });
  });

/** @param {Arrow} arrow */
function labelOf(arrow) {
  const count = weaknessesOf(arrow).length;
  return count ? `${arrow.name} (${count} weak)` : arrow.name;
}

/** @type {(lifecycle: Lifecycle, arrows: Arrow[]) => Layout} */
const laidOut = (lifecycle, arrows) => {
  const graph = new dagre.Graph({ multigraph: true });
  graph.setGraph({
    rankdir: "LR",
    nodesep: 26,
    ranksep: 44,
    edgesep: 16,
    marginx: 12,
    marginy: 12,
  });
  graph.setNode(START, { width: 10, height: 10 });
  for (const state of lifecycle.states) {
    graph.setNode(state, { width: state.length * CHARACTER_WIDTH + 28, height: 32 });
  }
  graph.setEdge(START, lifecycle.initial, {});
  arrows.forEach((arrow, index) => {
    const label = { width: labelOf(arrow).length * CHARACTER_WIDTH, height: 16, labelpos: "c" };
    graph.setEdge(arrow.from, arrow.to, label, `${index}`);
  });
  dagre.layout(graph);
  return /** @type {Layout} */ (/** @type {unknown} */ (graph));
};

/** A Catmull-Rom curve through the points, one of which holds the label, and its head. @param {Point[]} points */
function curveThrough(points) {
  /** @type {(index: number, sign: number) => string} */
  const control = (index, sign) => {
    const { x, y } = points[index];
    const [previous, next] = [points[index - 1] ?? { x, y }, points[index + 1] ?? { x, y }];
    // Level wherever it turns or meets a level run, so that it never overshoots.
    const rise = (y - previous.y) * (next.y - y) > 0 ? next.y - previous.y : 0;
    return `${x + (sign * (next.x - previous.x)) / 6},${y + (sign * rise) / 6}`;
  };
  const steps = points
    .slice(1)
    .map(({ x, y }, index) => `C${control(index, 1)} ${control(index + 1, -1)} ${x},${y}`);
  const [before, end] = points.slice(-2);
  const angle = (Math.atan2(end.y - before.y, end.x - before.x) * 180) / Math.PI;
  return [
    svg("path", { class: "curve", d: `M${points[0].x},${points[0].y}${steps.join("")}` }),
    svg("path", {
      class: "head",
      d: "M0,0L-9,-4L-9,4z",
      transform: `translate(${end.x},${end.y}) rotate(${angle})`,
    }),
  ];
}

/** @type {(arrow: Arrow, edge: Point & {points: Point[]}) => SVGElement} */
const arrowView = (arrow, edge) => {
  const [gravest] = arrow.entries;
  const width = labelOf(arrow).length * CHARACTER_WIDTH + 6;
  const tone = gravest ? `${toneOf(gravest)} ${gravest.blocks ? "weak" : ""}` : "unmutated";
  return svg("a", { class: `arrow ${tone}`, href: arrow.href }, [
    svg("title", {}, [
      `${arrow.name}: ${arrow.from} to ${arrow.to}, ${arrow.entries.length} mutant(s)`,
    ]),
    ...curveThrough(edge.points),
    svg("rect", { x: edge.x - width / 2, y: edge.y - 8, width, height: 16, rx: 4 }),
    svg("text", { x: edge.x, y: edge.y }, [labelOf(arrow)]),
  ]);
};

/** @type {(state: string, node: Box, isTerminal: boolean) => SVGElement} */
const stateView = (state, { x, y, width, height }, isTerminal) => {
  /** @type {(inset: number) => SVGElement} */
  const outline = (inset) =>
    svg("rect", {
      x: x - width / 2 + inset,
      y: y - height / 2 + inset,
      width: width - 2 * inset,
      height: height - 2 * inset,
      rx: 9 - inset,
    });
  return svg("g", { class: "state" }, [
    outline(0),
    isTerminal && outline(3),
    svg("text", { x, y }, [state]),
  ]);
};

/** @type {(lifecycle: Lifecycle, arrows: Arrow[]) => SVGElement} */
const diagramOf = (lifecycle, arrows) => {
  const graph = laidOut(lifecycle, arrows);
  const { width, height } = graph.graph();
  const start = graph.node(START);
  return svg(
    "svg",
    { width, height, role: "group", "aria-label": `Lifecycle of ${lifecycle.entity}` },
    [
      svg("g", { class: "arrow unmutated" }, [
        svg("circle", { class: "head", cx: start.x, cy: start.y, r: 5 }),
        ...curveThrough(graph.edge(START, lifecycle.initial).points),
      ]),
      ...arrows.map((arrow, index) =>
        arrowView(arrow, graph.edge(arrow.from, arrow.to, `${index}`)),
      ),
      ...lifecycle.states.map((state) =>
        stateView(state, graph.node(state), lifecycle.terminal?.includes(state) ?? false),
      ),
    ],
  );
};

/** Drawn when it comes into sight. @type {(lifecycle: Lifecycle, arrows: Arrow[], weak: Arrow[]) => HTMLElement} */
const lifecycleCard = (lifecycle, arrows, weak) => {
  const canvas = html("div", { class: "canvas" });
  const draw = () => fill(canvas, [diagramOf(lifecycle, arrows)]);
  if (arrows.length + lifecycle.states.length > MOST_ARROWS) {
    canvas.append(html("button", { type: "button" }, [`Draw ${numeral(arrows.length)} arrows`]));
    canvas.addEventListener("click", draw, { once: true });
  } else {
    const observer = new IntersectionObserver((changes) => {
      if (!changes.some((change) => change.isIntersecting)) return;
      observer.disconnect();
      draw();
    });
    observer.observe(canvas);
  }
  const links = [...new Map(weak.map((arrow) => [arrow.name, arrow.href]))].map(([name, href]) =>
    html("a", { href }, [name]),
  );
  return html("article", {}, [
    html("h2", {}, [lifecycle.entity]),
    html("p", { class: "links quiet" }, [links.length ? "Weak:" : "No weak transition.", ...links]),
    canvas,
  ]);
};

/** @type {View} */
export const lifecyclesView = () => {
  if (part("lifecycles").childElementCount) return;
  const byTransition = grouped(audit.entries, (entry) => entry.transition);
  const cards = (audit.detail.lifecycles ?? [])
    .filter((lifecycle) => lifecycle.transitions)
    .map((lifecycle) => {
      const arrows = arrowsOf(lifecycle, byTransition);
      return { lifecycle, arrows, weak: arrows.filter((arrow) => weaknessesOf(arrow).length) };
    })
    .sort((a, b) => b.weak.length - a.weak.length)
    .map(({ lifecycle, arrows, weak }) => lifecycleCard(lifecycle, arrows, weak));
  const caption = cards.length
    ? "A transition is weak, and dashed, if a mutant of it or of an outcome that performs it " +
      "needs attention. Select one to list its mutants."
    : "This report holds no entity with transitions.";
  fill(part("lifecycles"), [html("p", { class: "quiet" }, [caption]), ...cards]);
};
