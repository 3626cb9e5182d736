"""The examples do what their comments and READMEs say."""

import subprocess
import sys

from harness import ROOT, SPECMUT, CliTest

CLASSES = {
    "from-drop", "transition-to", "guard-boundary", "sets-retarget", "guard-negate",
    "guard-connective", "error-swap", "emit-drop", "order-flip", "sets-drop", "precedence-swap",
    "emit-swap", "grant-drop", "grant-add",
}
HAND_WRITTEN = ("billing", "oracle-fixture")
UNSEEN_WRITE = "sets-drop/oracle.booking.MoveCheckout/moved/checkout_hour"


def ids_not_killed(report):
    return [m["id"] for m in report["mutants"] if m["verdict"] not in ("killed", "stillborn")]


class ExamplesTest(CliTest):
    def audit(self, path, target, *options, status=None):
        return self.specmut(
            "audit", "--path", path, "--format", "json", "--target", target, *options, status=status
        )

    def test_billing_has_a_kill_in_each_class(self):
        report = self.audit(self.example("billing"), "billing", status=0).json()
        killed = {m["class"] for m in report["mutants"] if m["verdict"] == "killed"}
        self.assertEqual(killed, CLASSES)
        self.assertEqual(ids_not_killed(report), [])
        self.assertEqual(report["baseline"]["not_scored"], [])

    def test_the_interpreter_gives_the_same_verdicts_and_killers(self):
        for name in HAND_WRITTEN:
            with self.subTest(name):
                by_hand = self.audit(self.example(name), name)
                interpreted = self.audit(self.example(name), "interpreted", status=by_hand.status)
                self.assertEqual(by_hand.json()["mutants"], interpreted.json()["mutants"])

    def test_jobs_and_reuse_change_no_byte(self):
        for name in HAND_WRITTEN:
            expected = self.audit(self.example(name), name, "--jobs", 3)
            for options in (["--jobs", 1], ["--no-reuse"]):
                with self.subTest(name, options=options):
                    actual = self.audit(self.example(name), name, *options, status=expected.status)
                    self.assertEqual(actual.stdout, expected.stdout)

    def test_a_hand_written_target_is_refused_on_the_other_example(self):
        for name, target in (HAND_WRITTEN, HAND_WRITTEN[::-1]):
            with self.subTest(name):
                refused = self.audit(self.example(name), target, status=3)
                self.assertIn("ESS-MUTATE-001", refused.stderr)
                self.assertEqual(refused.stdout, "")

    def test_the_fixtures_one_finding_is_the_write_that_no_view_shows(self):
        result = self.audit(self.example("oracle-fixture"), "oracle-fixture")
        self.assertNotEqual(result.status, 0)
        self.assertEqual(ids_not_killed(result.json()), [UNSEEN_WRITE])

    def test_showing_the_field_closes_the_finding(self):
        fixture = self.copy(self.example("oracle-fixture"))
        domain = fixture / "domains" / "booking.yaml"
        last_field = "      - {name: state, type: oracle.booking.Booking.State}\n"
        shown = last_field + "      - {name: checkout_hour, type: Integer}\n"
        domain.write_text(domain.read_text().replace(last_field, shown))
        self.assertEqual(ids_not_killed(self.audit(fixture, "interpreted", status=0).json()), [])

    def test_the_authored_scenario_passes(self):
        result = self.specmut(
            "run", "--path", self.example("billing"), "--target", "billing",
            "--scenarios", self.example("billing-scenarios"), "--only", "/authored/", status=0,
        )
        self.assertIn("1 passed", result.stdout)

    def test_the_python_adapter_kills_every_mutant(self):
        seats = self.example("seats-python")
        adapter = ["--", sys.executable, "-B", seats / "adapter.py"]
        report = self.audit(seats, "process", *adapter, status=0).json()
        self.assertGreater(report["counts"]["killed"], 0)
        self.assertEqual(ids_not_killed(report), [])

    def test_the_suites_have_not_drifted(self):
        for name in HAND_WRITTEN:
            with self.subTest(name):
                kept = ROOT / "suites" / f"{name}.json"
                fresh = self.specmut("synthesize", "--path", self.example(name), status=0)
                self.assertTrue(fresh.stdout == kept.read_text(), "drifted; run `make suites`")
                self.specmut("run", "--suite", kept, "--target", name, status=0)

    def test_a_binding_that_runs_late_is_awaited_before_it_can_interfere(self):
        for name, scenario, delicate in [
            ("billing", "billing.invoice.PayInvoice/grant/denied", "expect_not_granted"),
            ("oracle-fixture", "bring-a-welcome-drink/binding/on-failure", "configure_external_outcome"),
        ]:
            suite = self.specmut("synthesize", "--path", self.example(name), status=0).json()
            steps = [step["step"] for step in suite["scenarios"][scenario]["steps"]]
            self.assertIn("eventually_event", steps[: steps.index(delicate)])

    def test_the_worked_declarations_hold(self):
        done = subprocess.run(
            ["env", f"SPECMUT={SPECMUT}", "sh", ROOT / "known-failures" / "worked.sh", "check"],
            capture_output=True, text=True, timeout=120,
        )
        self.assertEqual(done.returncode, 0, f"{done.stderr}run `make suites`")
        for declaration in (ROOT / "known-failures").glob("*.json"):
            self.assertIn(f"known-failures/{declaration.name} holds", done.stdout)
