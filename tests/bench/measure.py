"""Times commands, and prints the figures."""

from __future__ import annotations

import os
import platform
import re
import signal
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

Command = Sequence[object]
Row = Sequence[str]

# Beyond the repeats asked for, a quick command is repeated until it has had this much time.
LEAST_SECONDS = 0.25
MOST_REPEATS = 9
# An audit exits 1 or 3 for what it finds.
FINISHED = (0, 1, 3)


class TooSlow(Exception):
    pass


@dataclass(frozen=True)
class Sample:
    wall: float
    cpu: float
    megabytes: float
    stopwatch_cpu: float


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def read_samples(log: Path) -> list[Sample]:
    rows = [[float(word) for word in line.split()] for line in log.read_text().splitlines()]
    log.unlink()
    return [Sample(wall, cpu, kilobytes * 1024 / 1e6, own) for wall, cpu, kilobytes, own in rows]


@dataclass
class Stopwatch:
    build: Path
    scratch: Path
    repeats: int = 1
    uses_cpu_time: bool = False
    limit: float = 600
    output: str = ""  # of the last command

    @property
    def specmut(self) -> Path:
        return self.build / "specmut"

    def logged(self, log: Path, command: Command) -> list[str]:
        return [str(word) for word in (self.build / "tests/bench/stopwatch", log, *command)]

    def once(self, command: Command, expected: str = "", folder: Path | None = None) -> Sample:
        """A command that did not print `expected` did not do its work, and has no figure."""
        log, out, err = (self.scratch / name for name in ("log", "stdout", "stderr"))
        with out.open("w") as stdout, err.open("w") as stderr:
            child = subprocess.Popen(
                self.logged(log, command), stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr,
                cwd=folder, start_new_session=True,
            )  # fmt: skip
            try:
                status = child.wait(self.limit)
            except subprocess.TimeoutExpired:
                raise TooSlow from None
            finally:
                if child.poll() is None:
                    os.killpg(child.pid, signal.SIGTERM)
                    child.wait()
        self.output = out.read_text()
        if status not in FINISHED or expected not in self.output:
            words = " ".join(map(str, command))
            sys.exit(f"{words}\nexited with {status}:\n{self.output[-999:]}{err.read_text()[-999:]}")
        return read_samples(log)[0]

    def median(self, run: Callable[[], Sample]) -> Cost:
        samples: list[Sample] = []
        while len(samples) < self.repeats or (
            len(samples) < MOST_REPEATS and sum(s.wall for s in samples) < LEAST_SECONDS
        ):
            samples.append(run())
        return self.summary(samples)

    def summary(self, samples: Sequence[Sample]) -> Cost:
        times = [s.cpu if self.uses_cpu_time else s.wall for s in samples]
        return Cost(statistics.median(times), max(s.megabytes for s in samples))


def conditions(watch: Stopwatch) -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    clock = "CPU time" if watch.uses_cpu_time else "wall time"
    return (
        f"Measured in {clock} on {os.cpu_count()} cores of {model[1] if model else platform.machine()}, "
        f"at a load average of {os.getloadavg()[1]:.1f}."
    )


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def figure(number: float) -> str:
    """Two significant digits, or every whole one."""
    return f"{number:,.0f}" if number >= 9.95 else f"{number:#.2g}"


def ratio(number: float) -> str:
    """A digit more, since it is compared with a goal."""
    return f"{number:,.0f}" if number >= 99.95 else f"{number:#.3g}"


def duration(seconds: float) -> str:
    return f"{figure(seconds * 1000)} ms" if seconds < 0.9995 else f"{seconds:,.2f} s"


def table(header: Row, rows: Iterable[Row]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    lines.insert(1, "|---" * len(header) + "|")
    return "\n".join(lines)


class Goals:
    def __init__(self) -> None:
        self.rows: list[Row] = []

    def add(self, what: str, measured: str, goal: str, is_met: bool) -> None:
        self.rows.append([what, measured, goal, "met" if is_met else "**missed**"])

    def at_least(self, what: str, measured: float, goal: float, unit: str = "×") -> None:
        self.add(what, ratio(measured) + unit, f"at least {goal:,g}{unit}", measured >= goal)

    def at_most(self, what: str, measured: float, goal: float, unit: str = "×") -> None:
        self.add(what, ratio(measured) + unit, f"at most {goal:,g}{unit}", measured <= goal)

    def table(self) -> str:
        return table(["Figure", "Measured", "Goal", ""], self.rows)


def publish(name: str, text: str, page: Path | None) -> None:
    """Prints a table, and puts it between its two markers on the page."""
    print(f"### {name}\n\n{text}\n", flush=True)
    if page:
        place = re.compile(f"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
        page.write_text(place.sub(lambda _: f"\n{text}\n\n", page.read_text(), count=1))
