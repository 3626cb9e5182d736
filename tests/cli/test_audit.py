"""`audit --target`, `--list`, `--suite` and `--shard`, and `explain`."""

import json
import re

from auditing import TOO_LONG, UNOBSERVED, AuditTest, by_id, edit, read

INTERPRETED = ("--target", "interpreted")

# What is published of this mutant depends on the version that was measured.
UNSETTLED = "sets-retarget.*weight_grams"

LONGEST_LOAN = """
    type: ess-scenario/1
    domain: desk.loan
    scenario: longest-loan
    summary: Four weeks is the longest loan.
    timeline:
      - at: 2027-03-01T10:00:00Z
        command: desk.loan.Lend
        input: {days: 28, note: x}
        outcome: lent
"""


class Examples(AuditTest):
    def audit(self, *options):
        billing = self.example("billing")
        return self.specmut("audit", "--path", billing, "--format", "json", *options, status=0)

    def test_a47_billing_has_a_kill_in_every_class_on_either_target(self):
        mutants = self.audit("--target", "billing").json()["mutants"]
        self.assertEqual(len({m["class"] for m in mutants if m["verdict"] == "killed"}), 14)
        self.assertEqual(self.audit(*INTERPRETED).json()["mutants"], mutants)

    def test_a3_jobs_and_reuse_change_no_byte(self):
        for name, target in [("billing", "billing"), ("oracle-fixture", "interpreted")]:
            audit = ["--path", self.example(name), "--target", target, "--class", "all"]
            whole = self.detail(*audit, "--jobs", 3)
            self.assertEqual(self.detail(*audit, "--jobs", 1), whole)
            self.assertEqual(self.detail(*audit, "--no-reuse"), whole)

    def test_a43_a_hand_written_target_is_refused_on_the_other_example(self):
        report = self.folder() / "report.json"
        for name, target in [("billing", "oracle-fixture"), ("oracle-fixture", "billing")]:
            options = ["--path", self.example(name), "--target", target, "--report-out", report]
            result = self.specmut("audit", *options)
            self.assert_refused(result, 3)
            self.assertRegex(result.stderr, r"^(refusal\[ESS-MUTATE-001\]|nothing scored): .*\n  \S")
            self.assertFalse(report.exists())

    def test_a19_denials_are_kept_only_with_a_grant_class(self):
        size = {
            name: self.audit(*INTERPRETED, "--class", name).json()["baseline"]["scenarios"]
            for name in ["error-swap", "grant-drop"]
        }
        self.assertEqual(size["grant-drop"] - size["error-swap"], 5)
        narrowed = self.audit(*INTERPRETED, "--only", "^error-swap").json()
        self.assertEqual(narrowed["baseline"]["scenarios"], size["grant-drop"])

    def test_three_merged_shards_are_one_audit(self):
        folder = self.folder()
        audit = ["audit", "--path", self.example("oracle-fixture"), *INTERPRETED]
        whole = self.specmut(*audit, "--format", "json")
        for shard in range(1, 4):
            self.specmut(*audit, "--shard", f"{shard}/3", "--report", f"detail={folder}/{shard}.json")
        shards = sorted(folder.iterdir())
        self.assertEqual(self.specmut("merge", *shards, "--format", "json", status=whole.status).stdout, whole.stdout)
        self.assert_refused(self.specmut("merge", *shards[:2]), 1)


class Desk(AuditTest):
    def test_each_kind_of_verdict_is_explained(self):
        mutants = by_id(self.detail("--path", self.desk(), *INTERPRETED))
        killed = mutants[TOO_LONG]
        self.assertEqual(killed["verdict"], "killed")
        self.assertTrue(killed["caught_by"])
        self.assertEqual(killed["failing_step"]["scenario"], killed["killers"][0])
        self.assertEqual(killed["location"]["line"], 26)
        swap = mutants["precedence-swap/desk.loan.Lend/too-short/too-long"]
        self.assertEqual(swap["verdict"], "equivalent")
        self.assertNotIn("caught_by", swap)
        self.assertEqual(mutants[UNOBSERVED]["cause"], "unobserved")
        # A29b.
        stillborn = mutants["emit-drop/desk.loan.Note/noted/desk.loan.Noted"]
        self.assertEqual((stillborn["verdict"], stillborn["stillborn"]["code"]), ("stillborn", "ESS-MUTATE-002"))

    def test_a45_a46_a47_exit_statuses(self):
        audit = ["audit", "--path", self.desk(), *INTERPRETED]
        self.assertIn("--allow no_compatible", self.specmut(*audit, "--exclude", "^sets", status=3).stderr)
        audit += ["--exclude", "^sets", "--allow", "no_compatible_event_alternative"]
        self.assertIn("no_compatible_event_alternative", self.specmut(*audit, status=0).stdout)
        self.specmut(*audit, "--fail-on-unmutated", status=3)
        self.specmut(*audit, "--only", "^emit-drop", status=3)

    def test_a26_a43_no_site_is_refused(self):
        result = self.specmut("audit", "--path", self.desk(), *INTERPRETED, "--class", "order-flip")
        self.assert_refused(result, 3, "refusal[ESS-MUTATE-003]: `order-flip` find(s) no site")

    def test_a76_notes_follow_every_format(self):
        spec, report = self.desk(), self.folder() / "report.json"
        for form in ["text", "yaml", "json"]:
            result = self.specmut("audit", "--path", spec, *INTERPRETED, "--format", form, "--report-out", report)
            self.assertIn("note: sets-drop/desk.loan.Lend/lent/days has no mutant (creates_row): ", result.stderr)
        self.assertEqual(result.stdout, report.read_text())

    def test_list_prints_each_id_and_change(self):
        result = self.specmut("audit", "--path", self.desk(), "--list", "--only", "boundary.*too-long", status=0)
        self.assertEqual(result.stdout, f"{TOO_LONG}: `days > 28` becomes `days >= 28`\n")

    def test_a49_an_authored_scenario_kills_on_the_mutants_interpreter(self):
        scenarios = self.write("longest.yaml", LONGEST_LOAN).parent
        audit = ["audit", "--path", self.desk(), *INTERPRETED, "--scenarios", scenarios, "--format", "json"]
        mutants = by_id(self.specmut(*audit, status=1).json())
        self.assertIn("desk.loan/authored/longest-loan", mutants[TOO_LONG]["killers"])
        # A44, A51: once an authored scenario has run, no suite is unchanged.
        self.assertEqual(mutants[UNOBSERVED]["verdict"], "survived")

    def test_a23_a41_a_wrong_authored_scenario_refuses_the_audit(self):
        audit = ["audit", "--path", self.desk(), *INTERPRETED, "--scenarios"]
        wrong = LONGEST_LOAN + "    assert:\n      - {view: desk.loan.Loans, counts: {at_least: 2}}\n"
        result = self.specmut(*audit, self.write("a.yaml", wrong).parent)
        self.assert_refused(result, 3, "ESS-MUTATE-001", "\n  desk.loan/authored/longest-loan\n")
        self.assert_refused(self.specmut(*audit, self.write("a.yaml", "type: no").parent), 1)

    def test_explain_shows_the_diff_and_the_killer(self):
        spec = self.desk()
        text = self.specmut("explain", "--path", spec, TOO_LONG, status=0).stdout
        self.assertRegex(text, r"(?m)^-.*days > 28.*\n\+.*days >= 28")
        self.assertIn("killed", text)
        self.assertIn("unobserved", self.specmut("explain", "--path", spec, UNOBSERVED, status=0).stdout)
        site = self.specmut("explain", "--path", spec, "sets-drop/desk.loan.Lend/lent/days", status=0)
        self.assertIn("creates_row", site.stdout)

    def test_a_weak_suite_is_scored_and_mended(self):
        spec, folder = self.desk(), self.folder()
        suite, written = folder / "suite.json", folder / "scenarios"
        self.specmut("synthesize", "--path", spec, "--out", suite, status=0)
        unknown = "desk.loan.Note/outcome/unknown"
        edit(suite, lambda document: document.update(scenarios={unknown: document["scenarios"][unknown]}))
        audit = ["--path", spec, "--suite", suite]
        before = by_id(self.detail(*audit, "--write-scenarios", written, status=1))
        self.assertEqual(before["error-swap/desk.loan.Note/unknown"]["killers"], [unknown])
        self.assertEqual(before[TOO_LONG]["verdict"], "survived")
        traced = [mutant for mutant in before if "trace" in before[mutant]]
        self.assertIn(TOO_LONG, traced)
        files = {path: path.read_bytes() for path in written.iterdir()}
        self.assertEqual(len(files), len(traced))
        after = by_id(self.detail(*audit, "--scenarios", written))
        self.assertEqual({after[mutant]["verdict"] for mutant in traced}, {"killed"})

        # Writing again adds nothing, and an edited file is never overwritten.
        edited = next(iter(files))
        edited.write_text("# mine\n")
        self.detail(*audit, "--write-scenarios", written)
        self.assertEqual(edited.read_text(), "# mine\n")
        self.assertEqual(len(list(written.iterdir())), len(files) + 1)


class Corpus(AuditTest):
    def expected(self, heading):
        """The rows of the first table of mutants after the heading, as id and verdict."""
        text = self.corpus("EXPECTED.md").read_text().split(heading)[1]
        section = text.split("### Audit, 14 classes")[1].split("### Audit, 9 classes")[0]
        return section, dict(re.findall(r"(?m)^\| `(\S+)` \| \**(killed|stillborn|survived)", section))

    def test_the_published_verdicts_hold(self):
        for name, heading in [("ess-billing", "\n## billing"), ("ess-oracle-fixture", "\n## oracle")]:
            section, expected = self.expected(heading)
            report = self.specmut("audit", "--path", self.corpus(name), *INTERPRETED, "--format", "json").json()
            found = {mutant["id"]: mutant["verdict"] for mutant in report["mutants"]}
            for unsettled in [m for m in {*found, *expected} if re.match(UNSETTLED, m)]:
                found.pop(unsettled, None)
                expected.pop(unsettled, None)
            self.assertEqual(found, expected)
            sites = {site["id"] for site in report["unmutated_sites"] + report["unavailable_sites"]}
            listed = set(re.findall(r"(?m)^(?:\| `)?([a-z-]+/[^\s`]+)(?:` \| `|$)", section)) - set(found)
            self.assertEqual({site for site in sites if not re.match(UNSETTLED, site)}, listed)

    def test_the_authored_scenario_kills_the_order_flip(self):
        audit = ["--path", self.corpus("ess-billing"), *INTERPRETED, "--class", "order-flip"]
        (mutant,) = self.detail(*audit, "--scenarios", self.corpus("ess-billing-scenarios"), status=0)["mutants"]
        self.assertTrue(any("/authored/" in killer for killer in mutant["killers"]))

    def test_every_case_has_its_verdicts(self):
        for case in sorted(self.case().iterdir()):
            with self.subTest(case.name):
                expected = read(case / "expect.json")["mutants"]
                report = json.loads(self.specmut("audit", "--path", case, *INTERPRETED, "--format", "json").stdout)
                found = {mutant["id"]: mutant["verdict"] for mutant in report["mutants"]}
                self.assertEqual({mutant: found.get(mutant) for mutant in expected}, expected)

    def test_every_trace_is_written_as_a_scenario_that_kills_its_mutant(self):
        """On the clock's boundary, a trace needs steps that only a suite has."""
        spec, folder = self.case("boundary-on-the-clock"), self.folder()
        suite, written = folder / "suite.json", folder / "scenarios"
        self.specmut("synthesize", "--path", spec, "--max-suite-version", 34, "--out", suite, status=0)
        audit = ["--path", spec, "--suite", suite]
        traced = [m["id"] for m in self.detail(*audit, "--write-scenarios", written)["mutants"] if "trace" in m]
        self.assertTrue(list(written.glob("*.suite.json")))
        after = by_id(self.detail(*audit, "--scenarios", written))
        self.assertEqual({after[mutant]["verdict"] for mutant in traced}, {"killed"})

    def test_an_older_suite_misses_the_contact_write(self):
        written = self.folder()
        audit = ["--path", self.corpus("ess-oracle-fixture"), "--suite", self.corpus("suites/ess-oracle-fixture.json")]
        before = self.detail(*audit, "--write-scenarios", written, status=1)["mutants"]
        self.assertTrue([m for m in before if m["id"].endswith("/contact") and m["verdict"] == "survived"])
        after = self.detail(*audit, "--scenarios", written)["mutants"]
        self.assertEqual([mutant["id"] for mutant in after if "trace" in mutant], [])
