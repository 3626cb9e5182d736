"""Runs StrykerJS beside specmut on examples/service-repo, and prints the tables of docs/performance.md."""

from __future__ import annotations

import argparse
import json
import shlex
import shutil
import socket
import statistics
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench import LARGE_OUTCOMES
from measure import ROOT, Goals, Row, Stopwatch, conditions, duration, figure, note, publish, read_samples, table
from routes import AUDITED, INTERPRETED, Subject
from shapes import write_shape

PEER = Path(__file__).resolve().parent / "peer"
SERVICE = ROOT / "examples/service-repo"
SPECIFICATION = ROOT / "examples/billing"
RULES = "src/invoices.js"
PLUMBING = ["src/service.js", "src/store.js"]
WORKLOADS = {
    "the whole service": ("service.spec.js", [RULES, *PLUMBING]),
    "its pure functions alone": ("invoices.spec.js", [RULES]),
}
ON_SERVICE = ("--component", "invoice-service", "--target", "process", "--eventual-timeout", "0.05")
ADAPTER = ("node", "conformance/adapter.js")


def copy_service(folder: Path) -> Path:
    """Without its declared bug, since Stryker needs tests that pass."""
    shutil.copytree(SERVICE, folder, ignore=shutil.ignore_patterns("node_modules", "tsconfig.json"))
    (folder / "node_modules").symlink_to(SERVICE / "node_modules")
    rules = folder / RULES
    rules.write_text(rules.read_text().replace("if (!invoice) return WRONG_STATE;", "if (!invoice) return NOT_FOUND;"))
    return folder


def run_stryker(watch: Stopwatch, service: Path, **settings: object) -> float:
    plugins = [PEER / "pace.js", PEER / "node_modules/@stryker-mutator/mocha-runner/dist/src/index.js"]
    common = {"plugins": [str(plugin) for plugin in plugins], "concurrency": 2, "reporters": ["pace", "json"]}
    (service / "stryker.config.json").write_text(json.dumps({**common, **settings}))
    return watch.once([PEER / "node_modules/.bin/stryker", "run"], "Done in", service).wall


@dataclass(frozen=True)
class Pace:
    mutants: int
    seconds: float
    rate: float


def stryker_pace(watch: Stopwatch, service: Path, tests: str, files: list[str]) -> Pace:
    """The rate counts from the first verdict to the last, and only mutants that ran a test."""
    shutil.copy(PEER / tests, service)
    seconds = run_stryker(
        watch, service, mutate=files, testRunner="mocha", coverageAnalysis="perTest",
        ignoreStatic=True, mochaOptions={"spec": [tests]},
    )  # fmt: skip
    times: list[float] = json.loads((service / "pace.json").read_text())
    return Pace(len(times), seconds, (len(times) - 1) / (times[-1] - times[0]))


def pace(watch: Stopwatch, service: Path, goals: Goals) -> str:
    large = Subject(watch, write_shape("domains", LARGE_OUTCOMES, watch.scratch / "large"))
    mutants = len(large.mutant_ids)
    audits = []
    runs: dict[str, list[Pace]] = {name: [] for name in WORKLOADS}
    for _ in range(watch.repeats):
        audits.append(large.audit_once(*INTERPRETED, jobs=2))
        for name, (tests, files) in WORKLOADS.items():
            runs[name].append(stryker_pace(watch, service, tests, files))
    seconds = watch.summary(audits).seconds
    ours = Pace(mutants, seconds, mutants / seconds)
    paces = {f"specmut on {LARGE_OUTCOMES:,} outcomes, start-up included": ours}
    for name, repeated in runs.items():
        theirs = paces[f"Stryker on {name}"] = sorted(repeated, key=lambda run: run.rate)[len(repeated) // 2]
        goals.at_least(f"Our mutants a second against Stryker's on {name}", ours.rate / theirs.rate, 10)
    rows = [[name, figure(p.mutants), duration(p.seconds), figure(p.rate)] for name, p in paces.items()]
    return table(["Two workers each", "Mutants", "Whole run", "Mutants a second"], rows)


def cpu_share(watch: Stopwatch, service: Path, goals: Goals) -> str:
    log = watch.scratch / "adapter-log"
    rows = []
    for classes in ((), ("--class", "all")):
        audit = [watch.specmut, "audit", "--path", SPECIFICATION, *classes, *ON_SERVICE]
        rounds = []
        for _ in range(watch.repeats):
            both = watch.once([*audit, "--", *watch.logged(log, ADAPTER)], AUDITED, service)
            [adapter] = read_samples(log)
            rounds.append((both.wall, both.cpu - adapter.cpu - adapter.stopwatch_cpu, adapter.cpu))
        wall, ours, theirs = (statistics.median(column) for column in zip(*rounds))
        name = "`--class all`" if classes else "the fourteen classes"
        goals.at_most(f"specmut's CPU time against the service's, {name}", ours / theirs, 0.1)
        rows.append([name, duration(wall), duration(ours), duration(theirs)])
    return table(["Audit of the service", "Time", "specmut's CPU", "The service's CPU"], rows)


def survivors(name: str, file: Any) -> Iterator[Row]:
    lines = file["source"].splitlines()
    for mutant in sorted(file["mutants"], key=lambda mutant: int(mutant["id"])):
        if mutant["status"] == "Survived":
            start, end = mutant["location"]["start"], mutant["location"]["end"]
            stop = end["column"] - 1 if end["line"] == start["line"] else None
            edit = (lines[start["line"] - 1][start["column"] - 1 : stop], mutant["replacement"])
            yield [f"{name}:{start['line']}", *("`` " + " ".join(text.replace("|", r"\|").split()) + " ``" for text in edit)]


def judge(watch: Stopwatch, service: Path, goals: Goals) -> str:
    command = [watch.specmut, "run", "--path", SPECIFICATION, *ON_SERVICE, "--", *ADAPTER]
    run_stryker(
        watch, service, mutate=[RULES, *PLUMBING], testRunner="command", timeoutMS=60000,
        commandRunner={"command": shlex.join(map(str, command))},
    )  # fmt: skip
    files = json.loads((service / "reports/mutation/mutation.json").read_text())["files"]
    left = [row for name, file in files.items() for row in survivors(name, file)]
    publish("survivors", table(["Place", "Was", "Became"], left), None)
    rows = []
    for name in (RULES, *PLUMBING):
        statuses = [mutant["status"] for mutant in files[name]["mutants"]]
        share = 100 * statuses.count("Killed") / len(statuses)
        rows.append([f"`{name}`", str(len(statuses)), str(statuses.count("Killed")), f"{share:.1f}%"])
        if name == RULES:
            goals.at_least("Stryker's mutants of the business rules that our suite kills", share, 90, "%")
    return table(["File", "Mutants", "Killed", "Share"], rows)


PARTS = {"pace": pace, "cpu": cpu_share, "judge": judge}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--page", type=Path, help="also rewrites the tables of this page")
    options = parser.parse_args()
    if "lo" not in (interfaces := [name for _, name in socket.if_nameindex()]) or len(interfaces) > 1:
        sys.exit("Stryker listens on every interface. Use `make bench-peer`, which leaves it only loopback.")
    goals = Goals()
    with tempfile.TemporaryDirectory(prefix="specmut-peer-") as scratch:
        watch = Stopwatch(options.build.resolve(), Path(scratch), options.repeats, limit=1800)
        for part in options.part or PARTS:
            note(part)
            service = copy_service(watch.scratch / part)
            publish(f"peer {part}", PARTS[part](watch, service, goals), options.page)
    publish("peer goals", f"{conditions(watch)}\n\n{goals.table()}", options.page)


if __name__ == "__main__":
    main()
