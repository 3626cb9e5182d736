"""The files that each release wrote (tests/stored/write.sh) still open, and mean the same."""

from auditing import AuditTest, by_id, read
from harness import ROOT

STORED = ROOT / "tests/stored"
SPEC = ("--path", STORED / "system.yaml")
LENT, TOO_LONG = "desk.loan.Lend/outcome/lent", "desk.loan.Lend/outcome/too-long"
BOUNDARY, SWAP = "guard-boundary/desk.loan.Lend/too-long/0", "error-swap/desk.loan.Lend/too-long"
UNREAD = "sets-retarget/desk.loan.Lend/lent/days"


class Release010(AuditTest):
    """A later release adds a subclass that names its own folder."""

    files = STORED / "0.1.0"

    def here(self, *arguments, status=0):
        return self.specmut(*arguments, cwd=self.files, status=status)

    def assert_both_are_killed(self, *arguments):
        report = self.here(*arguments, "--format", "json").json()
        self.assertEqual({name: (mutant["verdict"], mutant["killers"]) for name, mutant in by_id(report).items()},
                         {BOUNDARY: ("killed", [TOO_LONG]), SWAP: ("killed", [TOO_LONG])})

    def test_a_suite(self):
        run = ["run", *SPEC, "--suite", "suite.json", "--target", "interpreted"]
        self.assertIn(f"passed {LENT}\npassed {TOO_LONG}\n", self.here(*run).stdout)
        self.assertIn(f"passed {LENT}\nfailed {TOO_LONG}\n", self.here(*run, "--mutant", SWAP, status=1).stdout)

    def test_a_declaration_with_its_report_context_and_accounting(self):
        observed = ["--observed-report", "report.json", "--execution-context", "execution.json"]
        self.assertIn("holds: 1 known failure(s)",
                      self.here("known-failures", "check", *observed, "--accounting", "accounting.json").stdout)
        again = self.folder() / "accounting.json"
        self.here("report", "--suite", "suite.json", *observed, "--known-failing", "known-failures.json",
                  "--accounting-out", again)
        self.assertEqual(read(again), read(self.files / "accounting.json"))
        self.assertIn("DESK-7", again.read_text())

    def test_a_declaration_still_names_the_specification(self):
        suite = self.here("synthesize", *SPEC).json()
        self.assertEqual(suite["provenance"]["spec_digest"], read(self.files / "known-failures.json")["spec_digest"])

    def test_an_emission(self):
        self.assert_both_are_killed("audit", "--collect", "emission")

    def test_its_manifest_alone(self):
        emission = self.copy(self.files / "emission")
        (emission / "specmut-emission.json").unlink()
        self.assert_both_are_killed("audit", "--collect", emission)

    def test_a_pack(self):
        self.assert_both_are_killed("audit", "--collect", "pack")

    def test_a_detail_report(self):
        self.assert_both_are_killed("merge", "detail.json")

    def test_shards(self):
        self.assert_both_are_killed("merge", "shard-1.json", "shard-2.json")

    def test_a_written_scenario(self):
        run = ["run", *SPEC, "--scenarios", "scenarios", "--only", "/authored/", "--target", "interpreted"]
        self.assertIn("1 scenario(s), 1 passed", self.here(*run).stdout)
        self.assertIn("0 passed, 1 failed", self.here(*run, "--mutant", BOUNDARY, status=1).stdout)

    def test_accepted_entries_keep_their_stamps(self):
        report = self.detail(*SPEC, "--target", "interpreted", "--class", "sets-retarget", "--class", "error-swap",
                             "--accepted", self.files / "specmut-accepted.yaml", "--fail-on-unmutated", status=0)
        accepted = {site["id"]: site["accepted"] for site in report["unmutated_sites"]}
        self.assertEqual(accepted, {UNREAD: {"kind": "beyond-reach", "reason": "only the ledger reads it"}})

    def test_a_configuration(self):
        result = self.specmut("audit", "--class", "error-swap", cwd=self.files / "configured", status=0)
        self.assertIn("audit of desk v1 against interpreted: 1 mutant(s), 1 killed", result.stdout)
