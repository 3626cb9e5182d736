"""Times every command and route, and prints the tables of docs/performance.md."""

from __future__ import annotations

import argparse
import re
import statistics
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from measure import ROOT, Cost, Goals, Row, Stopwatch, TooSlow, conditions, duration, figure, note, publish, table
from routes import INTERPRETED, ROUTES, Subject
from shapes import write_shape

# The smaller size of each shape. The larger is ten times that.
SIZES = {
    "domains": 250, "fields": 20, "flags": 10, "enums": 5, "repeats": 10, "inputs": 10, "refusals": 5, "tiers": 10,
    "lifecycle": 5, "chain": 3, "actors": 20, "events": 100,
}  # fmt: skip
LARGE_OUTCOMES = 2500
MEDIUM_OUTCOMES = 500
HEADLINE_REPEATS = 9
REPORT_KINDS = ("detail", "html", "stryker", "sarif", "junit", "markdown")
MOST_GROWTH = 13
MOST_GROWTH_PER_UNIT = 1.3
TOO_SLOW = "too slow"


class Bench:
    def __init__(self, watch: Stopwatch, options: argparse.Namespace):
        self.watch = watch
        self.seed: int = options.seed
        self.routes = [route for route in ROUTES if route in (options.route or ROUTES)]
        self.sizes = {shape: round(SIZES[shape] * options.scale) for shape in options.shape or SIZES}
        self.generated = cache(self.generate)
        folders = [*ROOT.glob("examples/*"), *ROOT.parent.glob("shared/corpus/*")]
        self.real = {
            f"{folder.parent.name}/{folder.name}": Subject(watch, folder)
            for folder in sorted(folders, key=lambda folder: (folder.parent.name, folder.name))
            if (folder / "system.yaml").exists()
        }
        self.goals = Goals()

    def generate(self, shape: str, size: int) -> Subject:
        folder = self.watch.scratch / f"{shape}-{size}"
        return Subject(self.watch, write_shape(shape, size, folder, self.seed))

    def pack_goal(self, subject: Subject, name: str, goal: int) -> None:
        if "pack" in self.routes and subject.cost("pack"):
            saving = subject.emitted_scenarios / subject.packed_scenarios
            self.goals.at_least(f"Scenarios of a full emission against a pack's, {name}", saving, goal)


def seconds_without_reuse(subject: Subject) -> float:
    """Of the whole audit, from two samples: their difference leaves the baseline out."""
    points = []
    for size in (1, 8):
        cost = subject.audit(*INTERPRETED, "--no-reuse", *subject.sample(size))
        audited = re.search(r"(\d+) mutant\(s\)", subject.watch.output)
        assert audited
        points.append((int(audited[1]), cost.seconds))
    (few, short), (more, long) = points
    return short + (long - short) / (more - few) * (len(subject.mutant_ids) - few)


def headline(bench: Bench) -> dict[str, str]:
    watch = bench.watch
    large = bench.generated("domains", LARGE_OUTCOMES)
    rounds = [
        (
            large.once("run", *INTERPRETED, expected="passed"),
            large.audit_once(*INTERPRETED),
            large.audit_once(*INTERPRETED, jobs=2),
        )
        for _ in range(max(HEADLINE_REPEATS, watch.repeats))
    ]
    run, one, two = (watch.summary(samples) for samples in zip(*rounds))
    large.costs.update(run=run, audit=one)
    afresh = seconds_without_reuse(large)
    mutants = len(large.mutant_ids)
    at = f"{LARGE_OUTCOMES:,} outcomes"
    bench.goals.at_least(f"Mutants a second, {at}, `--jobs 2`", mutants / two.seconds, 5000, "")
    bench.goals.at_most("Peak memory of that audit", two.megabytes, 220, " MB")
    bench.goals.at_most("That audit against one `run`, both on one thread", one.seconds / run.seconds, 15)
    bench.goals.at_least("`--no-reuse` against that audit", afresh / one.seconds, 30)
    speedup = statistics.median(alone.wall / paired.wall for _, alone, paired in rounds)
    bench.goals.at_least("`--jobs 1` against `--jobs 2`, in wall time", speedup, 1.7)
    rows = [
        audit_row(at, "`--jobs 1`", mutants, one),
        audit_row(at, "`--jobs 2`", mutants, two),
        [at, "`--jobs 1 --no-reuse`, estimated", figure(mutants), duration(afresh), figure(mutants / afresh), ""],
    ]
    medium = bench.generated("domains", MEDIUM_OUTCOMES)
    cost = medium.audit(*INTERPRETED)
    rows.append(audit_row(f"{MEDIUM_OUTCOMES} outcomes", "`--jobs 1`", len(medium.mutant_ids), cost))
    saving = seconds_without_reuse(medium) / cost.seconds
    bench.goals.at_least(f"`--no-reuse` against reuse, {MEDIUM_OUTCOMES} outcomes", saving, 10)
    return {"headline": table(["Input", "Audit", "Mutants", "Time", "Mutants a second", "Peak MB"], rows)}


def audit_row(name: str, options: str, mutants: int, cost: Cost) -> Row:
    rate = mutants / cost.seconds
    return [name, options, figure(mutants), duration(cost.seconds), figure(rate), figure(cost.megabytes)]


def cost_cell(cost: Cost | None) -> str:
    return f"{figure(cost.seconds * 1000)} / {figure(cost.megabytes)}" if cost else TOO_SLOW


def real(bench: Bench) -> dict[str, str]:
    rows = []
    costs = []
    ratios = {}
    for name, subject in bench.real.items():
        note(name)
        costs.append([name, *(cost_cell(subject.cost(route)) for route in bench.routes)])
        run, audit = subject.cost("run"), subject.cost("audit")
        if not run or not audit:
            raise TooSlow
        ratios[name] = audit.seconds / run.seconds
        job = subject.job
        rows.append([name, str(job.outcomes), *audit_row(name, "", job.mutants, audit)[2:], f"{figure(ratios[name])}×"])
    worst = max(ratios, key=ratios.__getitem__)
    bench.goals.at_most(f"An audit against one `run`, at worst ({worst})", ratios[worst], 25)
    if "corpus/inbox" in bench.real:
        bench.pack_goal(bench.real["corpus/inbox"], "corpus/inbox", 10)
    header = ["Input", "Outcomes", "Mutants", "Audit", "Mutants a second", "Peak MB", "Against `run`"]
    return {"real audits": table(header, rows), "real routes": table(["ms / MB", *bench.routes], costs)}


def growth_cell(route: str, small: Subject, large: Subject) -> tuple[str, bool]:
    before, after = small.cost(route), large.cost(route)
    if not before or not after:
        return f"**{TOO_SLOW}**", False
    time, memory = after.seconds / before.seconds, after.megabytes / before.megabytes
    text = f"{time:.1f} / {memory:.1f}"
    is_met = max(time, memory) <= MOST_GROWTH
    if not is_met and (size := ROUTES[route].size):
        job = size(large) / size(small)
        text += f" ({max(time, memory) / job:.2f})"
        is_met = max(time, memory) <= MOST_GROWTH_PER_UNIT * job
    return text if is_met else f"**{text}**", is_met


def shapes(bench: Bench) -> dict[str, str]:
    costs: list[Row] = []
    growth = []
    misses = 0
    for shape, size in bench.sizes.items():
        subjects = {n: bench.generated(shape, n) for n in (size, size * 10)}
        note(shape)
        # Route by route, since a machine's speed drifts between one size's first route and the other's.
        cells = [growth_cell(route, *subjects.values()) for route in bench.routes]
        for n, subject in subjects.items():
            costs.append([f"{shape} {n:,}", *(cost_cell(subject.cost(route)) for route in bench.routes)])
        misses += sum(not is_met for _, is_met in cells)
        small, large = subjects.values()
        job = [large.job.suite_units / small.job.suite_units, large.job.units / small.job.units]
        if "pack" in small.written and "pack" in large.written:
            job.append(large.written["pack"] / small.written["pack"])
        growth.append([f"{shape} {size:,} to {size * 10:,}", " / ".join(map(figure, job)), *(t for t, _ in cells)])
    if bench.sizes.get("domains") == LARGE_OUTCOMES // 10:
        bench.pack_goal(bench.generated("domains", LARGE_OUTCOMES), f"{LARGE_OUTCOMES:,} outcomes", 200)
    total = len(bench.sizes) * len(bench.routes)
    what = f"Shapes and routes where 10× the size costs at most {MOST_GROWTH}×, or {MOST_GROWTH_PER_UNIT}× a unit"
    bench.goals.add(what, f"{total - misses} of {total}", "all", not misses)
    return {
        "shape routes": table(["ms / MB", *bench.routes], costs),
        "growth": table(["time / memory", "suite's job / audit's job / pack's bytes", *bench.routes], growth),
    }


def report_rows(bench: Bench, name: str, subject: Subject) -> Iterator[tuple[Row, float]]:
    file = bench.watch.scratch / "report"
    options = {kind: ("--report", f"{kind}={file}") for kind in REPORT_KINDS}
    for kind, option in {"`--report-out`": ("--report-out", str(file)), **options}.items():
        # Timed beside each report, since a machine's speed drifts by more than a report costs.
        plain = subject.audit(*INTERPRETED)
        cost = subject.audit(*INTERPRETED, *option)
        share = cost.seconds / plain.seconds - 1
        size = figure(file.stat().st_size / 1000)
        yield [name, kind, duration(cost.seconds), f"{share:+.0%}", figure(cost.megabytes), size], share
        file.unlink()


def reports(bench: Bench) -> dict[str, str]:
    subjects = {
        "examples/billing": bench.real["examples/billing"],
        f"{MEDIUM_OUTCOMES} outcomes": bench.generated("domains", MEDIUM_OUTCOMES),
    }
    rows = [row for name, subject in subjects.items() for row in report_rows(bench, name, subject)]
    bench.goals.at_most("A report against the audit that it describes, at worst", max(share for _, share in rows), 1)
    header = ["Input", "Report", "Audit with it", "Time added", "Peak MB", "kB written"]
    return {"reports": table(header, (row for row, _ in rows))}


PARTS: dict[str, Callable[[Bench], dict[str, str]]] = {
    "headline": headline,
    "real": real,
    "shapes": shapes,
    "reports": reports,
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--shape", action="append", choices=SIZES, help="default: all")
    parser.add_argument("--route", action="append", choices=ROUTES, help="default: all")
    parser.add_argument("--seed", type=int, default=1, help="of the generated specifications")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the shapes' sizes")
    parser.add_argument("--repeats", type=int, default=1, help="the fewest runs of each command")
    parser.add_argument("--limit", type=float, default=60, help="seconds for one command")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    parser.add_argument("--page", type=Path, help="also rewrites the tables of this page")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory(prefix="specmut-bench-") as scratch:
        watch = Stopwatch(options.build.resolve(), Path(scratch), options.repeats, options.cpu, options.limit)
        bench = Bench(watch, options)
        for part in options.part or PARTS:
            try:
                for name, text in PARTS[part](bench).items():
                    publish(name, text, options.page)
            except TooSlow:
                bench.goals.add(f"The part `{part}`", TOO_SLOW, f"{options.limit:g} s a command", False)
        publish("goals", f"{conditions(watch)}\n\n{bench.goals.table()}", options.page)


if __name__ == "__main__":
    main()
