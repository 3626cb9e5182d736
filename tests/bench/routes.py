"""Every command and route of specmut, as something to time on one specification."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from measure import Command, Cost, Sample, Stopwatch, TooSlow

INTERPRETED = ("--target", "interpreted")
AUDITED = "mutation audit of"
# A whole full emission, or a whole audit without reuse, is quadratic by definition.
SAMPLED_MUTANTS = 8


@dataclass(frozen=True)
class Job:
    """What job.c counts."""

    outcomes: int
    scenarios: int
    mutants: int
    suite_units: int
    changed_units: int

    @property
    def units(self) -> int:
        return self.suite_units + self.changed_units


class Subject:
    """One specification. Each route is measured once, when it is first asked for."""

    def __init__(self, watch: Stopwatch, path: Path):
        self.watch = watch
        self.path = path
        self.emission = Path(tempfile.mkdtemp(dir=watch.scratch)) / "emission"
        self.costs: dict[str, Cost | None] = {}
        self.written: dict[str, int] = {}
        self.packed_scenarios = self.emitted_scenarios = 0

    def cost(self, route: str) -> Cost | None:
        """None if it took longer than the limit."""
        if route not in self.costs:
            try:
                self.costs[route] = ROUTES[route].measure(self)
            except TooSlow:
                self.costs[route] = None
        return self.costs[route]

    def count(self, *classes: str) -> Job:
        self.watch.once([self.watch.build / "tests/bench/job", self.path, *classes], "outcomes")
        return Job(**json.loads(self.watch.output))

    @cached_property
    def job(self) -> Job:
        return self.count()

    @cached_property
    def job_of_every_class(self) -> Job:
        return self.count("all")

    @cached_property
    def mutant_ids(self) -> list[str]:
        self.once("audit", "--list", "--format", "json")
        return [mutant["id"] for mutant in json.loads(self.watch.output)]

    def sample(self, size: int = SAMPLED_MUTANTS) -> Command:
        """Mutants at even distances, so from every class."""
        return ("--shard", f"1/{max(1, len(self.mutant_ids) // size)}")

    def once(self, command: str, *options: object, expected: str = "") -> Sample:
        return self.watch.once([self.watch.specmut, command, "--path", self.path, *options], expected)

    def timed(self, command: str, *options: object, expected: str = "") -> Cost:
        return self.watch.median(lambda: self.once(command, *options, expected=expected))

    def audit_once(self, *options: object, jobs: int = 1) -> Sample:
        return self.once("audit", "--jobs", jobs, *options, expected=AUDITED)

    def audit(self, *options: object) -> Cost:
        return self.watch.median(lambda: self.audit_once(*options))

    def synthesize(self) -> Cost:
        suite = self.watch.scratch / "suite.json"
        cost = self.timed("synthesize", "--out", suite)
        suite.unlink()
        return cost

    def explain(self) -> Cost:
        mutant = self.mutant_ids[len(self.mutant_ids) // 2]
        return self.timed("explain", mutant, expected=mutant)

    def serve(self) -> Cost:
        return self.audit("--target", "process", "--eventual-timeout", "0.001",
                          "--", self.watch.specmut, "serve", "--path", self.path)  # fmt: skip

    def emit(self, route: str, *options: object) -> Cost:
        def run() -> Sample:
            shutil.rmtree(self.emission, ignore_errors=True)
            return self.once("audit", "--jobs", 1, "--emit", self.emission, *options, expected="emitted")

        cost = self.watch.median(run)
        self.written[route] = sum(f.stat().st_size for f in self.emission.rglob("*") if f.is_file())
        return cost

    def pack(self) -> Cost:
        cost = self.emit("pack", "--pack")
        counts = re.search(r"packed as (\d+) .* has (\d+)", self.watch.output)
        assert counts
        self.packed_scenarios, self.emitted_scenarios = int(counts[1]), int(counts[2])
        return cost

    def collect(self, emitting_route: str) -> Cost:
        """It must follow that route at once, since they share a folder."""
        if not self.cost(emitting_route):
            raise TooSlow
        for suite in self.emission.rglob("suite.json"):
            subprocess.run(
                [self.watch.specmut, "run", "--path", self.path, "--suite", suite, *INTERPRETED,
                 "--report-out", suite.with_name("report.json")],
                stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False,
            )  # fmt: skip
        command = [self.watch.specmut, "audit", "--jobs", 1, "--collect", self.emission]
        cost = self.watch.median(lambda: self.watch.once(command, AUDITED))
        shutil.rmtree(self.emission)
        return cost


@dataclass(frozen=True)
class Route:
    measure: Callable[[Subject], Cost]
    # The size of its job, where that can outgrow the specification.
    size: Callable[[Subject], int] | None = None


def suite_units(subject: Subject) -> int:
    return subject.job.suite_units


def audit_units(subject: Subject) -> int:
    return subject.job.units


def emitted_bytes(subject: Subject) -> int:
    return subject.written["emit"]


ROUTES = {
    "validate": Route(lambda s: s.timed("validate", expected="valid")),
    "synthesize": Route(Subject.synthesize, suite_units),
    "run": Route(lambda s: s.timed("run", *INTERPRETED, expected="passed"), suite_units),
    "explain": Route(Subject.explain, suite_units),
    "audit": Route(lambda s: s.audit(*INTERPRETED), audit_units),
    "class-all": Route(
        lambda s: s.audit(*INTERPRETED, "--class", "all"), lambda s: s.job_of_every_class.units
    ),
    "process": Route(Subject.serve, audit_units),
    "pack": Route(Subject.pack, audit_units),
    "collect-pack": Route(lambda s: s.collect("pack"), audit_units),
    "emit": Route(lambda s: s.emit("emit", *s.sample()), emitted_bytes),
    "collect": Route(lambda s: s.collect("emit"), emitted_bytes),
}
