"""The command line's frame, and the commands that only load and write."""

import hashlib
import subprocess

from auditing import DESK, TOO_LONG, AuditTest, digest, read, serve
from harness import SPECMUT


class Usage(AuditTest):
    def test_version(self):
        self.assertEqual(self.specmut("--version", status=0).stdout, "specmut 0.1.0\n")

    def test_every_command_has_help_that_fits_a_terminal(self):
        overview = self.specmut("--help", status=0).stdout
        listing = overview.split("Commands:\n")[1].split("\n\n")[0]
        commands = [line.split()[0] for line in listing.splitlines() if line[2] != " "]
        self.assertIn("known-failures", commands)
        for command in commands:
            text = self.specmut(command, "--help", status=0).stdout
            self.assertTrue(text.startswith(f"Usage: specmut {command} "), text)
            self.assertLessEqual(max(map(len, text.splitlines())), 80)

    def test_a42_usage_errors_exit_2_with_one_line(self):
        audit = "audit --target interpreted"
        for line, part in {
            "": "no command",
            "audti": "did you mean `audit`?",
            "--path .": "a command must come before",
            "audit": "needs one of `--target`",
            "audit --traget billing": "did you mean `--target`?",
            "audit --target biling": "did you mean `billing`?",
            "audit --target": "needs a value",
            "audit --target billing --emit x": "cannot be used with",
            "audit --target billing --target billing": "given twice",
            "audit --list=yes": "takes no value",
            "audit --target process": "after `--`",
            "audit --target billing --scenarios x": "`--scenarios` cannot be used",
            "audit --emit x --scenarios x": "`--scenarios` cannot be used",
            "audit --collect x --scenarios x": "`--scenarios` cannot be used",
            f"{audit} --scenarios x --known-failing y": "`--scenarios` cannot be used",
            f"{audit} --component x": "`--component` cannot be used",
            f"{audit} --class guard-negat": "did you mean `guard-negate`?",
            f"{audit} --allow survived": "does not take `survived`",
            f"{audit} --jobs 0": "from 1 to",
            f"{audit} --shard 4/3": "K/N",
            f"{audit} --only (": "regular expression",
            f"{audit} --report detail": "KIND=FILE",
            f"{audit} --report detail=a --report-out a": "two reports",
            f"{audit} --pack": "needs `--emit`",
            f"{audit} --timeout 5": "needs `--target process`",
            f"{audit} -- node": "needs `--target process`",
            "audit --runner x --implementation-build 12": "64 lower-case hex",
            "run": "needs a `--target`",
            "run --target billing --mutant x": "needs `--target interpreted`",
            "run --target billing --known-failing x": "needs `--accounting-out`",
            "validate spec": "did you mean `--path spec`?",
            "run --target process node adapter.js": "goes after `--`",
            "explain": "needs a MUTANT-ID",
            "known-failures": "needs one of init, check, rebind",
            "known-failures chek": "did you mean `check`?",
        }.items():
            with self.subTest(line):
                result = self.specmut(*line.split(), cwd=self.folder())
                self.assert_refused(result, 2, part)
                self.assertEqual(len(result.stderr.splitlines()), 1)

    def test_an_argument_is_shown_and_not_obeyed(self):
        self.assertNotIn("\x1b", self.specmut("\x1b[2Jaudit", status=2).stderr)

    def test_a_failed_write_to_stdout_is_an_error(self):
        with open("/dev/full", "wb") as full:
            done = subprocess.run([SPECMUT, "--help"], stdout=full, stderr=subprocess.PIPE, check=False)
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"cannot write to standard output", done.stderr)


class Commands(AuditTest):
    def test_validate(self):
        result = self.specmut("validate", cwd=self.desk(), status=0)
        self.assertEqual(result.stdout, "desk v1 — 1 file(s), valid\n")

    def test_a41_a_specification_that_does_not_load_exits_1(self):
        spec = self.spec(DESK.replace("error: desk.loan.TooLong", "error: desk.loan.TooLng"))
        for command in ["validate", "compile", "synthesize", "audit --target interpreted"]:
            self.assert_refused(self.specmut(*command.split(), "--path", spec), 1, "system.yaml:")

    def test_d6_the_suite_names_the_compiled_model(self):
        spec = self.desk()
        model = self.specmut("compile", "--path", spec, status=0).stdout
        suite = self.specmut("synthesize", "--path", spec, status=0).json()
        expected = hashlib.sha256(model.removesuffix("\n").encode()).hexdigest()
        self.assertEqual(suite["provenance"]["spec_digest"], expected)

    def test_d28_a_run_reports_on_the_bytes_that_synthesize_writes(self):
        spec, out = self.desk(), self.folder()
        self.specmut("synthesize", "--path", spec, "--out", out / "suite.json", status=0)
        for target in [["--target", "interpreted"], serve(spec)]:
            self.specmut("run", "--path", spec, "--report-out", out / "r.json", *target, status=0)
            report = read(out / "r.json")
            self.assertEqual(report["suite"]["digest"], digest(out / "suite.json"))
            self.assertEqual(report["outcomes"]["passed"], list(read(out / "suite.json")["scenarios"]))
            statuses = report["execution_status"], report["conformance_status"]
            self.assertEqual(statuses, ("passed", "inconclusive"))

    def test_run_on_a_mutant_shows_the_failing_step(self):
        run = ["run", "--path", self.desk(), "--target", "interpreted"]
        result = self.specmut(*run, "--mutant", TOO_LONG, "--trace", status=1)
        self.assertRegex(result.stdout, r"failed desk\.loan\.Lend/outcome/\S+\n  step \d+: ")
        self.assertIn("desk.loan.Lend", result.stderr)
        self.assert_refused(self.specmut(*run, "--mutant", TOO_LONG + "x"), 2, f"`{TOO_LONG}`?")

    def test_run_only_some_scenarios(self):
        run = ["run", "--path", self.desk(), "--target", "interpreted"]
        self.assertIn(" 1 scenario(s), 1 passed", self.specmut(*run, "--only", "too-long$", status=0).stdout)
        self.specmut(*run, "--only", "nothing-has-this-id", status=3)

    def test_an_undeclared_component_is_refused_with_the_nearest(self):
        result = self.specmut("synthesize", "--path", self.example("billing"), "--component", "invoice")
        self.assert_refused(result, 1, "invoice-service")

    def test_a_suite_that_ess_wrote_passes_on_the_interpreter(self):
        suite = self.corpus("suites/ess-oracle-fixture.json")
        spec = self.corpus("ess-oracle-fixture")
        result = self.specmut("run", "--suite", suite, "--path", spec, "--target", "interpreted", status=0)
        self.assertIn("31 scenario(s), 31 passed", result.stdout)
