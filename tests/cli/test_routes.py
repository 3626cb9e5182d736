"""Every route gives one result, and a fault on the way to a target is never a kill."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from auditing import TOO_LONG, AuditTest, adapter, by_id, runner, serve
from harness import SPECMUT

FAULTY = Path(__file__).with_name("faulty_adapter.py")


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True, check=False)
    return state.stdout.strip()[:1] not in ("", "Z")


class Agreement(AuditTest):
    def collected(self, spec, *options):
        emission = self.emit(spec, *options)
        self.answer(emission, *serve(spec))
        return self.detail("--collect", emission)

    def assert_routes_agree(self, spec, *options, full):
        def findings(detail):
            hidden = ["replacements"]
            return [{key: mutant[key] for key in mutant if key not in hidden} for mutant in detail["mutants"]]

        audit = ["--path", spec, *options]
        others = {
            "pack": self.collected(spec, *options, "--pack"),
            "runner": self.detail(*audit, "--runner", runner(spec)),
        }
        if full:
            others["full"] = self.collected(spec, *options)
        if "--component" not in options:
            others["interpreted"] = self.detail(*audit, "--target", "interpreted")
        expected = findings(self.detail(*audit, *serve(spec)))
        for route, detail in others.items():
            with self.subTest(route):
                self.assertEqual(findings(detail), expected)

    def test_with_every_class(self):
        self.assert_routes_agree(self.desk(), "--class", "all", full=True)

    def test_for_a_component(self):
        self.assert_routes_agree(self.example("billing"), "--component", "email-service", full=True)

    def test_on_the_corpus(self):
        """SPECMUT_THOROUGH=1 takes every specification, and its full emission too."""
        thorough = bool(os.environ.get("SPECMUT_THOROUGH"))
        every = sorted(path.parent for path in self.corpus().glob("*/system.yaml"))
        for spec in every if thorough else [self.corpus("ess-oracle-fixture")]:
            with self.subTest(spec.name):
                self.assert_routes_agree(spec, full=thorough)

    def test_a29a_a61_a62_other_components_sites_are_listed_and_do_not_block(self):
        spec = self.example("billing")
        options = ["--path", spec, "--component", "invoice-service", "--format", "json"]
        report = self.specmut("audit", *options, *serve(spec), status=0).json()
        self.assertTrue(report["out_of_scope"])
        for mutant in report["out_of_scope"]:
            self.assertIn("billing.email.", mutant["id"])
        self.assertFalse([mutant for mutant in by_id(report) if "/billing.email.SendEmail" in mutant])

    def test_each_distinct_scenario_is_run_once(self):
        spec, folder = self.desk(), self.folder()
        faulty = [sys.executable, FAULTY, "none", 0, folder, *adapter(spec)]
        self.specmut("audit", "--path", spec, "--target", "process", "--", *faulty)
        packed = self.specmut("audit", "--path", spec, "--emit", folder / "pack", "--pack", status=0)
        self.assertIn(f"packed as {(folder / 'begun').stat().st_size} scenario(s)", packed.stdout)
        self.assertEqual(len((folder / "pids").read_text().splitlines()), 1)


class Runner(AuditTest):
    def audit(self, spec, command):
        scratch = self.folder()
        result = self.specmut("audit", "--path", spec, "--class", "guard-boundary", "--runner", command,
                              env={"TMPDIR": str(scratch)})
        self.assertEqual(list(scratch.iterdir()), [])
        return result

    def test_its_exit_status_decides_nothing(self):
        spec = self.desk()
        self.assertEqual(self.audit(spec, runner(spec) + "; exit 9").status, 0)

    def test_one_that_writes_no_report_is_refused(self):
        self.assert_refused(self.audit(self.desk(), "exit 4"), 1, "exit status 4", "ESS_REPORT_OUT")

    def test_one_that_ignores_its_suite_is_refused(self):
        spec = self.desk()
        command = f'{SPECMUT} run --path {spec} --target interpreted --report-out "$ESS_REPORT_OUT"'
        self.assert_refused(self.audit(spec, command), 1, "another suite")

    def test_one_that_passes_everything_is_refused(self):
        script = self.write("pass.py", """
            import json, os
            suite = json.load(open(os.environ["SPECMUT_SUITE"]))
            results = [{"scenario_id": id, "status": "passed"} for id in suite["scenarios"]]
            print(json.dumps({"format": "ess-conformance-results/1", "completed_at": 1, "results": results}))
        """)
        results = script.with_name("results.json")
        command = (f'{sys.executable} {script} > {results}; {SPECMUT} report --suite "$SPECMUT_SUITE" '
                   f'--results {results} --implementation "yes 1" --report-out "$ESS_REPORT_OUT"')
        self.assert_refused(self.audit(self.desk(), command), 1, "passed a suite that must fail")


class FaultyAdapter(AuditTest):
    def arguments(self, fault, folder):
        """An audit of one mutant, with an adapter that is sound for the baseline alone."""
        spec = self.desk()
        baseline = len(self.specmut("synthesize", "--path", spec).json()["scenarios"])
        faulty = [sys.executable, FAULTY, fault, baseline, folder, *adapter(spec)]
        return ["--path", spec, "--only", "error-swap.*too-long", "--target", "process", "--", *faulty]

    def assert_no_process_is_left(self, folder):
        pids = (folder / "pids").read_text().split()
        deadline = time.monotonic() + 10
        while any(map(is_running, pids)) and time.monotonic() < deadline:
            time.sleep(0.02)
        self.assertEqual(list(filter(is_running, pids)), [])

    def test_a_fault_is_never_a_kill(self):
        for fault in ["crash", "hang", "flood", "noise", "out-of-turn"]:
            with self.subTest(fault):
                folder = self.folder()
                limit = ["--timeout", 2] if fault == "hang" else []
                (mutant,) = self.detail(*limit, *self.arguments(fault, folder), status=3)["mutants"]
                cause = "timed-out" if fault == "hang" else "crashed"
                self.assertEqual((mutant["verdict"], mutant["cause"]), ("inconclusive", cause))
                self.assert_no_process_is_left(folder)

    def test_an_interrupt_leaves_no_process_and_no_report(self):
        folder = self.folder()
        command = [SPECMUT, "audit", "--report-out", folder / "report.json", *self.arguments("hang", folder)]
        # A shell starts its background jobs with this signal ignored.
        with subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as audit:
            while not (folder / "hanging").exists() and audit.poll() is None:
                time.sleep(0.02)
            audit.send_signal(signal.SIGINT)
        self.assertEqual(audit.returncode, -signal.SIGINT)
        self.assertFalse((folder / "report.json").exists())
        self.assert_no_process_is_left(folder)

    def test_one_that_does_not_start_exits_2(self):
        for command in ["run", "audit"]:
            result = self.specmut(command, "--path", self.desk(), "--target", "process", "--", "./missing")
            self.assert_refused(result, 2, "missing")

    def test_a23_a_service_with_a_wrong_rule_is_refused(self):
        spec = self.desk()
        result = self.specmut("audit", "--path", spec, *serve(spec, TOO_LONG))
        self.assert_refused(result, 3, "refusal[ESS-MUTATE-001]", "\n  desk.loan.Lend/outcome/")
