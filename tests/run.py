"""Runs every test file (C, Python and Node) in parallel, and prints one count."""

from __future__ import annotations

import argparse
import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

LIMIT_SECONDS = 600


@dataclass
class Count:
    passed: int = 0
    failed: int = 0
    skipped: int = 0

    def __add__(self, other: Count) -> Count:
        return Count(
            self.passed + other.passed, self.failed + other.failed, self.skipped + other.skipped
        )


def total(pattern: str, output: str) -> int:
    return sum(map(int, re.findall(pattern, output, re.MULTILINE)))


def count_cmocka(output: str) -> Count:
    words = ("PASSED ", "FAILED ", "SKIPPED")
    return Count(*(total(rf"^\[  {word} \] (\d+) test\(s\)", output) for word in words))


def count_unittest(output: str) -> Count:
    summary = output[output.rfind("\nRan ") + 1 :]
    failed = total(r"(?:\(|, )(?:failures|errors)=(\d+)", summary)
    skipped = total(r"skipped=(\d+)", summary)
    return Count(max(total(r"^Ran (\d+) test", summary) - failed - skipped, 0), failed, skipped)


def count_node(output: str) -> Count:
    words = ("pass", "(?:fail|cancelled)", "skipped")
    return Count(*(total(rf"^# {word} (\d+)$", output) for word in words))


@dataclass(frozen=True)
class TestFile:
    path: Path
    command: list[str]
    count: Callable[[str], Count]


def find_tests(build: Path) -> Iterator[TestFile]:
    """The slower kinds come first, so that the quick ones fill the last gaps."""
    tests = Path("tests")
    for path in sorted(tests.glob("*/*.test.js")):
        yield TestFile(path, ["node", "--test", "--test-reporter=tap", str(path)], count_node)
    for path in sorted(tests.glob("*/test_*.py")):
        discover = ["-m", "unittest", "discover", "-s", str(path.parent), "-p", path.name]
        yield TestFile(path, [sys.executable, *discover], count_unittest)
    for path in sorted(tests.glob("*/*_test.c")):
        yield TestFile(path, [str(build / path.with_suffix(""))], count_cmocka)


class Runner:
    """Each file runs in a process group of its own, which does not outlive it."""

    def __init__(self, build: Path) -> None:
        self.environment = {**os.environ, "SPECMUT": str(build / "specmut")}
        for name in ("MAKEFLAGS", "MAKELEVEL", "MFLAGS"):
            self.environment.pop(name, None)
        self.running: set[int] = set()

    def kill(self, group: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(group, signal.SIGKILL)
        self.running.discard(group)

    def execute(self, command: list[str]) -> tuple[int, str]:
        with tempfile.TemporaryFile() as log:
            process = subprocess.Popen(
                command,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
            self.running.add(process.pid)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(LIMIT_SECONDS)
            self.kill(process.pid)
            log.seek(0)
            return process.wait(), log.read().decode(errors="replace")

    def run(self, test: TestFile) -> tuple[Count, str]:
        began = time.monotonic()
        status, output = self.execute(test.command)
        count = test.count(output)
        # A crash, a leak or a file without tests is a failure that no test accounts for.
        if not count.failed and (status or count == Count()):
            count.failed = 1
        line = f"{test.path} ({count.passed} in {time.monotonic() - began:.1f} s)"
        if count.failed:
            return count, f"FAIL  {line}, exit status {status}\n{output}"
        return count, f"ok    {line}" + (f", {count.skipped} skipped" if count.skipped else "")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("words", nargs="*", help="run only the files whose path holds one")
    options = parser.parse_args()
    build = options.build.resolve()
    words = options.words or [""]
    tests = [test for test in find_tests(build) if any(word in str(test.path) for word in words)]
    runner, overall = Runner(build), Count()
    pool = ThreadPoolExecutor(options.jobs)
    try:
        for done in as_completed([pool.submit(runner.run, test) for test in tests]):
            count, report = done.result()
            overall += count
            print(report, flush=True)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for group in list(runner.running):
            runner.kill(group)
    if overall.skipped:
        print(f"{overall.skipped} skipped")
    print(f"{overall.passed} passed, {overall.failed} failed")
    return 1 if overall.failed or not overall.passed else 0


if __name__ == "__main__":
    sys.exit(main())
