"""Reuse changes no byte of a suite or a report."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from auditing import AuditTest
from harness import ROOT

GENERATED = ROOT / os.environ.get("SPECMUT_GENERATED", "build/generated/200") / "mixed"
STRIDE = 20 if os.environ.get("SPECMUT_SANITIZED") else 1
HOUR = 3600


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.json")}


class Reuse(AuditTest):
    def written(self, spec, *options):
        """Every file of the pack, and the reports of its collection."""
        folder = self.folder()
        pack = folder / "pack"
        emit = ["--path", spec, "--emit", pack, "--pack", "--jobs", 1, *options]
        self.specmut("audit", *emit, status=0, timeout=HOUR)
        files = contents(pack)
        self.answer(pack, "--path", spec, "--target", "interpreted")
        files.update(self.reports("--collect", pack))
        shutil.rmtree(folder)
        return files

    def reports(self, *options):
        folder = self.folder()
        outputs = ["--report-out", folder / "ess.json", "--report", f"detail={folder / 'detail.json'}"]
        result = self.specmut("audit", *outputs, *options)
        files = {**contents(folder), Path("text"): result.stdout, Path("status"): result.status}
        shutil.rmtree(folder)
        self.assertEqual(len(files), 4, result.stderr)
        return files

    def differences(self, spec):
        reused, afresh = self.written(spec), self.written(spec, "--no-reuse")
        return [f"{spec}: {name}" for name in reused.keys() | afresh.keys() if reused.get(name) != afresh.get(name)]

    def assert_no_differences(self, specs):
        self.assertTrue(specs)
        with ThreadPoolExecutor(2) as pool:
            self.assertEqual([name for names in pool.map(self.differences, specs[::STRIDE]) for name in names], [])

    def test_on_generated_specifications(self):
        self.assert_no_differences(sorted(GENERATED.iterdir()))

    def test_on_the_corpus(self):
        specs = sorted(path.parent for path in self.corpus().glob("*/system.yaml"))
        self.assert_no_differences(specs)
        for spec in specs[::STRIDE]:
            audit = ["--path", spec, "--target", "interpreted"]
            self.assertEqual(self.reports(*audit), self.reports(*audit, "--no-reuse"), spec)
