"""What the tests of `audit` share: a small specification, and ways to answer an emission."""

import hashlib
import json
import shlex

from harness import SPECMUT, CliTest

BUILD = "sha256:" + "ab" * 32
OTHER_BUILD = "sha256:" + "cd" * 32

# No view shows `note`, so one of its writes is a rule that nothing exposes.
DESK = """
    format: ess/23
    system: desk
    version: v1
    domain: desk.loan
    types:
      - {name: desk.loan.LoanId, kind: newtype, of: Uuid}
    entities:
      - name: desk.loan.Loan
        identity: {name: loan_id, type: desk.loan.LoanId}
        fields:
          - {name: days, type: Integer}
          - {name: note, type: String}
        lifecycle: {initial: Open, states: [Open], terminal: [Open]}
    errors:
      - {name: desk.loan.NoSuchLoan}
      - {name: desk.loan.TooLong}
      - {name: desk.loan.TooShort}
    events:
      - {name: desk.loan.Lent, fields: [{name: loan_id, type: desk.loan.LoanId}]}
      - {name: desk.loan.Noted, fields: [{name: note, type: String}]}
    commands:
      - name: desk.loan.Lend
        input: [{name: days, type: Integer}, {name: note, type: String}]
        outcomes:
          - {name: too-short, when: days < 1, error: desk.loan.TooShort}
          - {name: too-long, when: days > 28, error: desk.loan.TooLong}
          - name: lent
            creates: desk.loan.Loan
            instance: loan_id
            sets: {days: input.days, note: input.note}
            emits: [desk.loan.Lent]
            payload: {desk.loan.Lent: {loan_id: {generated: true}}}
      - name: desk.loan.Note
        input: [{name: loan_id, type: desk.loan.LoanId}, {name: note, type: String}]
        outcomes:
          - {name: unknown, unknown_instance: true, error: desk.loan.NoSuchLoan}
          - name: noted
            updates: desk.loan.Loan
            instance: loan_id
            sets: {note: input.note}
            emits: [desk.loan.Noted]
            payload: {desk.loan.Noted: {note: input.note}}
    views:
      - name: desk.loan.Loans
        source: desk.loan.Loan
        consistency: read_your_writes
        fields: [{name: loan_id, type: desk.loan.LoanId}, {name: days, type: Integer}]
"""

TOO_LONG = "guard-boundary/desk.loan.Lend/too-long/0"
TOO_SHORT = "guard-boundary/desk.loan.Lend/too-short/0"
UNOBSERVED = "sets-drop/desk.loan.Note/noted/note"


def read(path):
    return json.loads(path.read_text())


def edit(path, change):
    document = read(path)
    change(document)
    path.write_text(json.dumps(document))


def digest(path):
    return "sha256:" + hashlib.sha256(path.read_bytes()).hexdigest()


def by_id(report):
    return {mutant["id"]: mutant for mutant in report["mutants"]}


def adapter(spec):
    return [SPECMUT, "serve", "--path", spec]


def serve(spec, mutant=None):
    """The options of a process target that interprets the specification, or a mutant of it."""
    wrong = ["--mutant", mutant] if mutant else []
    return ["--eventual-timeout", "0.05", "--target", "process", "--", *adapter(spec), *wrong]


def runner(spec, mutant=None):
    target = shlex.join(map(str, serve(spec, mutant)))
    specmut = shlex.quote(str(SPECMUT))
    return f'{specmut} run --suite "$SPECMUT_SUITE" --report-out "$ESS_REPORT_OUT" {target} >/dev/null 2>&1'


class AuditTest(CliTest):
    def desk(self):
        return self.spec(DESK)

    def detail(self, *arguments, status=None):
        """Audits, and gives the `specmut-audit/1` document."""
        path = self.folder() / "detail.json"
        result = self.specmut("audit", "--report", f"detail={path}", *arguments, status=status)
        self.assertTrue(path.exists(), result.stderr)
        return read(path)

    def emit(self, spec, *options):
        folder = self.folder() / "emission"
        self.specmut("audit", "--path", spec, "--emit", folder, *options, status=0)
        return folder

    def answer(self, folder, *target, build=None):
        """Writes a report beside each suite below the folder."""
        for suite in folder.rglob("suite.json"):
            outputs = ["--report-out", suite.parent / "report.json"]
            if build:
                outputs += ["--execution-context-out", suite.parent / "execution.json"]
                outputs += ["--implementation-build", build]
            self.specmut("run", "--suite", suite, *outputs, *target)

    def restate(self, folder, statuses):
        """Replaces the folder's report by one with these statuses, and passes for the rest."""
        implementation = read(folder / "report.json")["implementation"]
        results = [
            {"scenario_id": scenario, "status": statuses.get(scenario, "passed")}
            for scenario in read(folder / "suite.json")["scenarios"]
        ]
        document = {"format": "ess-conformance-results/1", "completed_at": 1, "results": results}
        options = ["--suite", folder / "suite.json", "--implementation", implementation]
        options += ["--results", self.write("results.json", json.dumps(document))]
        self.specmut("report", *options, "--report-out", folder / "report.json", status=0)

    def assert_refused(self, result, status, *parts):
        """It printed no result, and ends with one line that says why."""
        self.assertEqual((result.status, result.stdout), (status, ""), result.stderr)
        ours = [line for line in result.stderr.splitlines() if not line.startswith("libgcov ")]
        self.assertRegex(ours[-1], r"^specmut: .+; .+")
        for part in parts:
            self.assertIn(part, result.stderr)
