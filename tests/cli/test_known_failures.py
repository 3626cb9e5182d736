"""Declarations of known failures, for a service that names a wrong error."""

from auditing import BUILD, OTHER_BUILD, TOO_LONG, AuditTest, by_id, digest, edit, read, runner, serve
from harness import SPECMUT

BUG = "error-swap/desk.loan.Note/unknown"
FAILING = "desk.loan.Note/outcome/unknown"
CLASSES = ("--class", "error-swap", "--class", "guard-boundary")
STATED = ("--implementation-build", BUILD)


class Declared(AuditTest):
    def setUp(self):
        self.path = self.desk()
        self.files = self.folder()
        self.known = self.files / "known-failures.json"
        self.buggy = serve(self.path, BUG)
        self.observe(*STATED, *self.buggy)
        self.manage("init", "--reason", "a wrong error", "--tracking", "DESK-7", status=0)

    def observe(self, *target):
        outputs = ["--report-out", "report.json", "--execution-context-out", "execution.json"]
        return self.specmut("run", "--path", self.path, *outputs, *target, cwd=self.files)

    def manage(self, *arguments, status=None):
        inputs = ["--observed-report", "report.json", "--execution-context", "execution.json"]
        return self.specmut("known-failures", *arguments, *inputs, cwd=self.files, status=status)

    def audit(self, *route):
        options = ["--path", self.path, *CLASSES, "--known-failing", self.known, "--format", "json"]
        return self.specmut("audit", *options, *route)


class Audit(Declared):
    def test_a68_every_route_scores_around_the_failure(self):
        emission = self.emit(self.path, *CLASSES, "--known-failing", self.known)
        self.assertEqual((emission / "known-failures.json").read_bytes(), self.known.read_bytes())
        self.answer(emission, *self.buggy, build=BUILD)
        reports = [
            self.audit(*STATED, *self.buggy),
            self.audit(*STATED, "--runner", runner(self.path, BUG)),
            self.specmut("audit", "--collect", emission, "--format", "json"),
        ]
        for result in reports:
            self.assertEqual(result.status, 3, result.stderr)
            self.assertEqual(result.json()["known_failures"]["declaration_digest"], digest(self.known))
            mutants = by_id(result.json())
            self.assertEqual(mutants, by_id(reports[0].json()))
            self.assertEqual([mutants[TOO_LONG]["verdict"], mutants[BUG]["verdict"]], ["killed", "inconclusive"])
            self.assertEqual(mutants[BUG]["exclusions"], [{"reason": "known_failed", "scenario": FAILING}])
        self.assertEqual(self.audit("--allow", "known-failed", *STATED, *self.buggy).status, 0)

    def test_a_process_must_state_its_build(self):
        self.assert_refused(self.audit(*self.buggy), 2, "needs `--implementation-build`")

    def test_a65_a_built_in_targets_build_is_the_executable(self):
        self.observe("--target", "interpreted")
        self.assertEqual(read(self.files / "execution.json")["implementation_build"], digest(SPECMUT))
        self.assert_refused(self.audit("--target", "interpreted"), 2, "known-failures.identity", digest(SPECMUT))

    def test_d36_a42_each_refusal_has_its_token(self):
        pristine = self.known.read_text()

        def top(**members):
            return lambda known: known.update(members)

        def failure(**members):
            return lambda known: known["failures"][0].update(members)

        for token, spoil in [
            ("malformed", top(format="ess-known-failures/2")),
            ("malformed", top(failures=[])),
            ("malformed", top(surplus=1)),
            ("malformed", top(suite_digest="ab")),
            ("malformed", top(spec_digest=BUILD)),
            ("malformed", failure(reason=" ")),
            ("malformed", failure(scenario="desk.loan.Note/*")),
            ("malformed", lambda known: known["failures"].append(known["failures"][0])),
            ("identity", top(spec_digest="0" * 64)),
            ("identity", top(suite_digest=BUILD)),
            ("identity", top(implementation="other 2")),
            ("identity", top(implementation_build=OTHER_BUILD)),
            ("unknown-scenario", failure(scenario="desk.loan.Note/outcome/none")),
            ("stale", failure(scenario="desk.loan.Lend/outcome/lent")),
        ]:
            with self.subTest(token):
                self.known.write_text(pristine)
                edit(self.known, spoil)
                self.assert_refused(self.audit(*STATED, *self.buggy), 2, f"known-failures.{token}: ")
        self.known.write_text(pristine[:40])
        self.assert_refused(self.audit(*STATED, *self.buggy), 2, "known-failures.malformed: ")


class Collect(Declared):
    def setUp(self):
        super().setUp()
        self.emission = self.emit(self.path, "--class", "guard-boundary", "--known-failing", self.known)
        self.answer(self.emission, *self.buggy, build=BUILD)

    def collect(self, *options):
        return self.specmut("audit", "--collect", self.emission, "--format", "json", *options)

    def test_a66_d36_only_the_bound_declaration_is_used(self):
        self.assertEqual(self.collect("--known-failing", self.known).status, 0)
        self.known.write_text(self.known.read_text() + " ")
        self.assert_refused(self.collect("--known-failing", self.known), 2, "known-failures.unbound: ")
        (self.emission / "known-failures.json").write_text(self.known.read_text())
        self.assert_refused(self.collect(), 2, "known-failures.unbound: ")
        self.emission = self.emit(self.path, "--class", "guard-boundary")
        self.assert_refused(self.collect("--known-failing", self.known), 2, "known-failures.unbound: ")

    def test_a66_a_mutants_context_must_match(self):
        context = self.emission / TOO_LONG / "execution.json"
        edit(context, lambda document: document.update(implementation_build=OTHER_BUILD))
        self.assertIn("known-failures.identity", by_id(self.collect().json())[TOO_LONG]["unscored"])
        context.unlink()
        self.assertIn("execution.json", by_id(self.collect().json())[TOO_LONG]["unscored"])

    def test_a66_d33_the_baselines_context_must_match(self):
        context = self.emission / "baseline/execution.json"
        edit(context, lambda document: document.update(report_digest=BUILD))
        self.assert_refused(self.collect(), 2, "known-failures.identity: ")
        context.unlink()
        self.assert_refused(self.collect(), 1, "execution.json")

    def test_a67_d36_a_declared_scenario_must_have_failed(self):
        baseline = self.emission / "baseline"
        self.restate(baseline, {FAILING: "error"})
        report_digest = digest(baseline / "report.json")
        edit(baseline / "execution.json", lambda context: context.update(report_digest=report_digest))
        self.assert_refused(self.collect(), 2, "known-failures.not-failed: ")


class Upkeep(Declared):
    def test_d34_init_drafts_and_overwrites_nothing(self):
        failures = read(self.known)["failures"]
        self.assertEqual(failures, [{"reason": "a wrong error", "scenario": FAILING, "tracking": "DESK-7"}])
        self.assert_refused(self.manage("init"), 1, "left alone")
        self.assertEqual(read(self.known)["failures"], failures)

    def test_check_names_the_binding_and_rebind_moves_it(self):
        self.manage("check", status=0)
        self.observe("--implementation-build", OTHER_BUILD, *self.buggy)
        self.assert_refused(self.manage("check"), 2, "binds `implementation_build`", "known-failures rebind")
        self.manage("rebind", status=0)
        self.assertEqual(read(self.known)["implementation_build"], OTHER_BUILD)
        self.manage("check", status=0)

    def test_rebind_refuses_when_other_scenarios_fail(self):
        before = self.known.read_bytes()
        self.observe("--implementation-build", OTHER_BUILD, *serve(self.path, TOO_LONG))
        self.assert_refused(self.manage("rebind"), 2, "known-failures.stale: ", "does not declare it")
        self.assertEqual(self.known.read_bytes(), before)

    def test_a69_a70_d37_d38_accounting(self):
        accounting, again = self.files / "accounting.json", self.files / "again.json"
        declared = ["--known-failing", self.known, "--accounting-out"]
        self.assertEqual(self.observe(*declared, accounting, *STATED, *self.buggy).status, 1)
        document = read(accounting)
        self.assertEqual(list(document["counts"]), ["total", "passed", "failed", "error", "unsupported", "skipped"])
        self.assertEqual((document["known_failed"], document["unexpected_failed"]), (read(self.known)["failures"], []))
        self.assertEqual(document["report_digest"], digest(self.files / "report.json"))
        self.assert_refused(self.observe(*declared, accounting, *STATED, *self.buggy), 2, "new file")

        self.specmut("synthesize", "--path", self.path, "--out", self.files / "suite.json", status=0)
        inputs = ["--suite", "suite.json", "--observed-report", "report.json", "--execution-context", "execution.json"]
        self.specmut("report", *inputs, *declared, again, cwd=self.files, status=0)
        self.assertEqual(again.read_bytes(), accounting.read_bytes())

        self.manage("check", "--accounting", accounting, status=0)
        edit(accounting, lambda document: document.update(unexpected_failed=[FAILING]))
        self.assert_refused(self.manage("check", "--accounting", accounting), 2, "known-failures.accounting: ")
