"""`audit --changed`. SPECMUT_CHANGED_SPECS sets how many generated specifications are edited."""

import os
import subprocess
import sys

from auditing import TOO_LONG, UNOBSERVED
from harness import ROOT, SPECMUT
from repository import RepositoryTest, replace

VIEWED = "{name: loan_id, type: desk.loan.LoanId}, {name: days, type: Integer}]"


class ChangedTest(RepositoryTest):
    def test_no_change_of_meaning_is_exit_0_and_says_what_was_left_out(self):
        top, source = self.repository()
        audit = ["audit", "--path", "spec", "--target", "interpreted"]
        self.assertNotEqual(self.specmut(*audit, cwd=top).status, 0)
        replace(source, "when: days > 28", 'when: "days  >  28"')
        source.write_text("# a comment\n" + source.read_text())
        result = self.specmut(*audit, "--changed", "main", cwd=top, status=0)
        self.assertIn(f"left out by --changed main: {len(self.listed(source))} mutant(s)", result.stdout)

    def test_the_merge_base_is_compared_and_not_the_reference(self):
        top, source = self.repository()
        self.git(top, "branch", "topic")
        replace(source, "days > 28", "days > 29")
        self.commit(top)
        self.git(top, "checkout", "topic")
        self.assertEqual(self.listed(source.parent, "--changed", "main"), set())
        replace(source, "days > 28", "days > 30")
        self.assertIn(TOO_LONG, self.listed(source.parent, "--changed", "main"))

    def test_an_edited_view_selects_the_writes_that_it_could_show(self):
        _, source = self.repository()
        replace(source, VIEWED, VIEWED.replace("days, type: Integer", "note, type: String"))
        selected = self.listed(source, "--changed", "main")
        self.assertIn(UNOBSERVED, selected)
        self.assertEqual([name for name in selected if name.startswith("error-swap")], [])

    def test_the_variables_of_a_hook_change_nothing(self):
        top, _ = self.repository()
        for variables in {"GIT_DIR": str(top / ".git")}, {"GIT_DIR": ".git", "GIT_WORK_TREE": "."}:
            result = self.specmut("audit", "--path", "spec", "--list", "--changed", "main", cwd=top, env=variables)
            self.assertEqual((result.status, result.stdout), (0, ""))

    def test_a_specification_that_is_new_is_selected_whole(self):
        top, source = self.repository()
        moved = source.parent.rename(top / "moved")
        self.assertEqual(self.listed(moved, "--changed", "main"), self.listed(moved))

    def test_a_reference_that_git_lacks_is_refused(self):
        top, source = self.repository()
        for reference in ("nowhere", "--output=written", "$(touch written)"):
            result = self.specmut("audit", "--path", source, "--list", f"--changed={reference}", cwd=top)
            self.assert_refused(result, 2, "git knows no commit")
        self.assertEqual(list(top.rglob("written*")), [])

    def test_every_verdict_that_a_generated_edit_changes_is_selected(self):
        folder = self.folder()
        count = os.environ.get("SPECMUT_CHANGED_SPECS", "2")
        subprocess.run([sys.executable, ROOT / "tests/generate/specs.py", SPECMUT, folder, count], check=True)
        totals = [
            self.compare_revisions(path.read_text(), seed, edits=5)
            for seed, path in enumerate(sorted(folder.iterdir()))
        ]
        differing, selected, mutants = map(sum, zip(*totals))
        self.assertGreater(differing, 0)
        self.assertLess(selected, mutants)

    def test_one_guard_or_grant_of_2500_outcomes_selects_under_one_percent(self):
        folder = self.folder()
        subprocess.run([sys.executable, ROOT / "tests/bench/shapes.py", "domains", "2500", folder], check=True)
        self.commit(folder)
        everything = self.listed(folder)
        # Every other command of its domain needs the row that this guard's command creates.
        replace(folder / "big.d1.yaml", '"when": "limit < ', '"when": "limit <= ')
        selected = self.listed(folder, "--changed", "main")
        self.assertIn("guard-negate/big.d1.CreateAccount/too-low", selected)
        self.assertLess(len(selected) * 100, len(everything))
        self.commit(folder)
        replace(folder / "system.yaml", '"big.d1.Annotate", ', "")
        selected = self.listed(folder, "--changed", "main")
        self.assertIn("guard-negate/big.d1.Annotate/too-long", selected)
        self.assertLess(len(selected) * 100, len(everything))
