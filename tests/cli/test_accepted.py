"""Accepted entries, in an audit and in `specmut accepted`."""

from auditing import TOO_LONG, UNOBSERVED, by_id, read
from repository import RepositoryTest, replace

AUDIT = ["audit", "--path", "spec", "--target", "interpreted"]
FILE = "spec/specmut-accepted.yaml"
REASON = 'it\'s "internal": {a, b} # $(x)\nsecond line'
NOTE_VIEW = "  - {name: desk.loan.Notes, source: desk.loan.Loan, consistency: read_your_writes, fields: [{name: loan_id, type: desk.loan.LoanId}, {name: note, type: String}]}\n"


class AcceptedTest(RepositoryTest):
    def setUp(self):
        self.top, self.source = self.repository()

    def here(self, *arguments, status):
        return self.specmut(*arguments, cwd=self.top, status=status)

    def accepted(self, *arguments, status=0):
        return self.here("accepted", *arguments, "--path", "spec", status=status)

    def add(self, name, status=0):
        return self.accepted("add", name, "--as", "beyond-reach", "--reason", REASON, status=status)

    def accept_what_blocks(self):
        report = self.here(*AUDIT, "--format", "json", status=None).json()
        blocking = [m["id"] for m in report["mutants"] if m["verdict"] not in ("killed", "stillborn", "equivalent")]
        self.assertIn(UNOBSERVED, blocking)
        for name in blocking + [site["id"] for site in report["unavailable_sites"]]:
            self.add(name)

    def test_accepting_what_blocks_reaches_exit_0_and_keeps_the_verdict(self):
        before = by_id(self.detail("--path", self.source, "--target", "interpreted"))[UNOBSERVED]
        self.accept_what_blocks()
        after = by_id(self.detail("--path", self.source, "--target", "interpreted", status=0))[UNOBSERVED]
        self.assertEqual(after["verdict"], before["verdict"])
        self.assertEqual(after["accepted"], {"kind": "beyond-reach", "reason": REASON})
        self.accepted("check")

    def test_a_comment_or_an_edit_elsewhere_leaves_entries_valid(self):
        self.accept_what_blocks()
        replace(self.source, "  - name: desk.loan.Note\n", "  # why\n  - name: desk.loan.Note\n")
        replace(self.source, "errors:\n", "errors:\n  - {name: desk.loan.Unused}\n")
        self.here(*AUDIT, status=0)
        (self.top / FILE).unlink()
        self.add(UNOBSERVED)
        replace(self.source, "days > 28", "days > 30")
        self.accepted("check")

    def test_editing_the_rule_fails_the_run_as_stale_until_it_is_added_again(self):
        self.accept_what_blocks()
        replace(self.source, "sets: {note: input.note}", "sets: {note: input.note, days: 7}")
        written = (self.top / FILE).read_bytes()
        for narrowing in ([], ["--only", "error-swap"]):
            self.assertIn(f"rejected entry {UNOBSERVED} (stale)", self.here(*AUDIT, *narrowing, status=1).stdout)
        self.assertIn(f"stale {UNOBSERVED}", self.accepted("check", status=1).stdout)
        self.accepted("prune")
        self.assertEqual((self.top / FILE).read_bytes(), written)
        self.accept_what_blocks()
        self.here(*AUDIT, status=0)

    def test_another_writer_of_the_field_is_part_of_the_stamp(self):
        self.add(UNOBSERVED)
        replace(self.source, "days: input.days, note: input.note", "days: input.days, note: fixed")
        self.assertIn(f"stale {UNOBSERVED}", self.accepted("check", status=1).stdout)

    def test_prune_removes_killed_and_vanished_entries_and_keeps_comments(self):
        self.accept_what_blocks()
        path = self.top / FILE
        replace(path, "entries:\n", "entries:\n  # ask the desk\n")
        kept = [line for line in path.read_text().splitlines() if "desk.loan.Note/" not in line]
        self.source.write_text(self.source.read_text() + NOTE_VIEW)
        self.assertIn(f"{UNOBSERVED} (killed)", self.here(*AUDIT, status=1).stdout)
        self.assertIn(f"removed {UNOBSERVED} (killed)", self.accepted("prune").stdout)
        replace(self.source, "name: noted", "name: written")
        self.assertIn("(gone)", self.here(*AUDIT, status=1).stdout)
        self.accepted("prune")
        self.assertEqual(path.read_text().splitlines(), kept)

    def test_a_killed_mutant_is_not_accepted(self):
        self.assert_refused(self.add(TOO_LONG, status=1), 1, "the suite kills")
        self.assertFalse((self.top / FILE).exists())

    def test_only_the_five_kinds_are_read(self):
        self.add(UNOBSERVED)
        replace(self.top / FILE, "beyond-reach", "gap")
        self.assertIn("is not a kind", self.accepted("prune", status=1).stderr)

    def test_the_file_does_not_depend_on_the_order_of_adding(self):
        self.accept_what_blocks()
        path = self.top / FILE
        written = path.read_text()
        names = [line.split(": ")[0].strip(' "') for line in written.splitlines()[3:]]
        self.assertEqual(names, sorted(names))
        path.unlink()
        for name in reversed(names):
            self.add(name)
        self.assertEqual(path.read_text(), written)

    def test_a_malformed_file_is_refused_and_left_alone(self):
        path = self.write(FILE, "format: specmut-accepted/1\nentries:\n  a/b: {kind: equivalent}\n", self.top)
        written = path.read_bytes()
        for result in (self.accepted("prune", status=1), self.add(UNOBSERVED, 1), self.here(*AUDIT, status=1)):
            self.assert_refused(result, 1, "specmut-accepted.yaml:3:3", "`reason`")
        self.assertEqual(path.read_bytes(), written)
        self.here(*AUDIT, "--accepted", "missing.yaml", status=1)

    def test_a_collection_takes_entries_for_the_specification_that_was_emitted(self):
        self.accept_what_blocks()
        emission = self.emit(self.source, "--pack")
        self.answer(emission, "--target", "interpreted", "--path", self.source)
        collect = ["audit", "--collect", emission, "--path", "spec", "--accepted", FILE]
        self.here(*collect, status=0)
        replace(self.source, "days > 28", "days > 30")
        self.assert_refused(self.here(*collect, status=1), 1, "was not emitted from")

    def test_three_merged_shards_report_and_exit_as_one_run(self):
        self.accept_what_blocks()
        folder = self.folder()
        for added, status in (("", 0), (NOTE_VIEW, 1)):
            self.source.write_text(self.source.read_text() + added)
            outputs = ["--report-out", folder / "out.json", "--report", f"detail={folder}/detail.json"]
            self.here(*AUDIT, *outputs, status=status)
            whole = (folder / "out.json").read_bytes(), read(folder / "detail.json")
            for shard in "123":
                self.here(*AUDIT, "--shard", f"{shard}/3", "--report", f"detail={folder}/{shard}", status=None)
            self.here("merge", *(folder / shard for shard in "123"), *outputs, status=status)
            self.assertEqual(((folder / "out.json").read_bytes(), read(folder / "detail.json")), whole)
