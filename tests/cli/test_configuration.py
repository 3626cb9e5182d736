"""specmut.yaml and `specmut init`."""

import json
import shutil
import subprocess

from auditing import DESK, TOO_LONG, TOO_SHORT, AuditTest, adapter, by_id
from harness import ROOT

WORKFLOW = ".github/workflows/specmut.yml"


class ConfigurationTest(AuditTest):
    def project(self, options):
        top = self.write("spec/system.yaml", DESK).parents[1]
        self.write("specmut.yaml", options, top)
        return top

    def test_flags_override_the_file(self):
        top = self.project("{path: spec, target: interpreted, class: [guard-boundary], only: too-long/0$, format: json}")
        self.assertEqual(list(by_id(self.specmut("audit", cwd=top, status=0).json())), [TOO_LONG])
        result = self.specmut("audit", "--only", "too-short/0$", cwd=top, status=0)
        self.assertEqual(list(by_id(result.json())), [TOO_SHORT])
        self.specmut("validate", cwd=top, status=0)

    def test_a_route_on_the_command_line_replaces_the_files_and_what_it_needed(self):
        options = {"path": "spec", "target": "process", "adapter": list(map(str, adapter("spec"))), "timeout": 20}
        top = self.project(json.dumps({**options, "class": "guard-boundary", "report-out": "out.json"}))
        self.assertIn("`report-out` in specmut.yaml does not apply", self.specmut("audit", "--list", cwd=top, status=0).stderr)
        self.specmut("run", cwd=top, status=0)
        self.assertFalse((top / "out.json").exists())
        self.specmut("audit", "--target", "interpreted", cwd=top, status=0)
        interpreted = (top / "out.json").read_text()
        (top / "out.json").unlink()
        self.specmut("audit", cwd=top, status=0)
        self.assertEqual(by_id(json.loads((top / "out.json").read_text())), by_id(json.loads(interpreted)))

    def test_a_section_holds_another_commands_options(self):
        top = self.project("path: spec\nsynthesize: {out: suite.json}\n")
        self.specmut("synthesize", cwd=top, status=0)
        self.assertTrue((top / "suite.json").exists())

    def test_a_mistake_is_named_with_its_position(self):
        for options, part in {
            "clas: all": "class",
            "jobs: 0": "from 1 to",
            "list: sure": "true or false",
            "path: [a, b]": "one value",
            "run: {gate: x}": "`run` has no option",
            "[a]": "mapping",
        }.items():
            self.assert_refused(self.specmut("audit", cwd=self.project(options)), 2, "specmut.yaml:1:", part)

    def test_the_schema_has_every_option_of_audit(self):
        schema = json.loads((ROOT / "spec-schemas/configuration.schema.json").read_text())
        lines = self.specmut("audit", "--help", status=0).stdout.splitlines()
        options = {line.split()[0][2:] for line in lines if line.startswith("  --")} - {"help"}
        self.assertIn("gate", options)
        self.assertEqual(options - set(schema["properties"]), set())

    def test_init_keeps_the_path_as_text_and_overwrites_nothing(self):
        name = "it's: ${{ a }} #b"
        top = self.write(f"{name}/system.yaml", DESK).parents[1]
        self.specmut("init", "--path", name, cwd=top, status=0)
        self.specmut("audit", "--class", "guard-boundary", cwd=top, status=0)
        self.assertNotIn(name, (top / WORKFLOW).read_text())
        for path in ("specmut.yaml", WORKFLOW):
            (top / path).write_text("ours")
        self.specmut("init", cwd=top, status=0)
        self.assertEqual([(top / path).read_text() for path in ("specmut.yaml", WORKFLOW)], ["ours", "ours"])

    def test_the_workflow_passes_actionlint(self):
        if not shutil.which("actionlint"):
            self.skipTest("actionlint is not installed")
        top = self.folder()
        self.specmut("init", cwd=top, status=0)
        linted = subprocess.run(["actionlint", WORKFLOW], cwd=top, capture_output=True, text=True, check=False)
        self.assertEqual((linted.returncode, linted.stdout), (0, ""))
