"""The base of the command-line tests.

Run one file with `python3 -m unittest discover -s tests/cli -p test_audit.py`.
"""

from __future__ import annotations

import json
import os
import resource
import shutil
import subprocess
import tempfile
import textwrap
import unittest
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SPECMUT = ROOT / os.environ.get("SPECMUT", "build/specmut")
EXAMPLES = ROOT / "examples"
CORPUS = ROOT.parent / "shared" / "corpus"
CASES = ROOT.parent / "shared" / "cases"

# `make sanitize` gives its findings this status, so that none passes for a refusal.
SANITIZER_STATUS = 99


@dataclass(frozen=True)
class Result:
    status: int
    stdout: str
    stderr: str

    def json(self) -> Any:
        return json.loads(self.stdout)


class CliTest(unittest.TestCase):
    maxDiff = None

    def specmut(
        self,
        *arguments: str | int | Path,
        status: int | None = None,
        cwd: Path = ROOT,
        env: Mapping[str, str] | None = None,
        stdin: str = "",
        timeout: float = 120,
        limits: Mapping[int, int] | None = None,
    ) -> Result:
        """Runs specmut. A crash fails the test, as does another status than `status`, if given."""
        command = [str(SPECMUT), *map(str, arguments)]

        def set_limits() -> None:
            for kind, most in (limits or {}).items():
                resource.setrlimit(kind, (most, most))

        done = subprocess.run(
            command,
            cwd=cwd,
            env={**os.environ, "XDG_CACHE_HOME": str(self.folder()), **(env or {})},
            input=stdin.encode(),
            capture_output=True,
            timeout=timeout,
            check=False,
            preexec_fn=set_limits if limits else None,
        )
        result = Result(done.returncode, done.stdout.decode(), done.stderr.decode(errors="replace"))
        crashed = result.status < 0 or result.status == SANITIZER_STATUS
        if crashed or (status is not None and result.status != status):
            self.fail(
                f"{' '.join(command)} exited with {result.status}\n"
                f"{result.stdout[-4000:]}{result.stderr[-4000:]}"
            )
        return result

    def folder(self) -> Path:
        """A new empty folder, removed after the test."""
        path = Path(tempfile.mkdtemp(prefix="specmut-test-")).resolve()
        self.addCleanup(shutil.rmtree, path, ignore_errors=True)
        return path

    def write(self, name: str, content: str | bytes, folder: Path | None = None) -> Path:
        """Writes a file, in a new folder unless given one. Text is dedented."""
        path = (folder or self.folder()) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        path.write_bytes(content)
        return path

    def spec(self, text: str) -> Path:
        """A new folder whose system.yaml holds the text."""
        return self.write("system.yaml", text).parent

    def copy(self, source: Path) -> Path:
        """A copy of a folder, for a test to edit."""
        return Path(shutil.copytree(source, self.folder() / source.name))

    def example(self, name: str) -> Path:
        return EXAMPLES / name

    def corpus(self, name: str = "") -> Path:
        return self._outside(CORPUS, name)

    def case(self, name: str = "") -> Path:
        return self._outside(CASES, name)

    def _outside(self, folder: Path, name: str) -> Path:
        if not folder.is_dir():
            self.skipTest(f"{folder} is missing")
        return folder / name
