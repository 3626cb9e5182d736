"""Inputs that the fuzz targets found, cut down."""

import os
import resource

from auditing import AuditTest, edit, read

TIMED_JOB = """
    format: ess/36
    system: t
    domain: t.d
    types: [{name: t.d.Id, kind: newtype, of: String}]
    entities:
      - name: t.d.Job
        identity: {name: id, type: t.d.Id}
        lifecycle:
          {initial: New, states: [New, Over], terminal: [Over], transitions: [{name: finish, from: [New], to: Over}]}
    errors: [{name: t.d.No}]
    events: [{name: t.d.Made, fields: [{name: id, type: t.d.Id}]}, {name: t.d.Done}]
    actors: [{name: t.d.Clerk, may: [t.d.Make]}, {name: t.d.Timer, system: true, may: [t.d.Finish]}]
    commands:
      - name: t.d.Make
        input: [{name: id, type: t.d.Id}]
        outcomes:
          - {name: made, creates: t.d.Job, instance: id, emits: [t.d.Made], payload: {t.d.Made: {id: input.id}}}
      - name: t.d.Finish
        input: [{name: id, type: t.d.Id}]
        outcomes:
          - {name: over, moves: t.d.Job.finish, instance: id, emits: [t.d.Done]}
"""


class Findings(AuditTest):
    def assert_passes_its_own_suite(self, text, scenario):
        result = self.specmut("run", "--path", self.spec(text), "--target", "interpreted", status=0)
        self.assertIn(f"passed {scenario}\n", result.stdout)

    def test_the_system_is_not_awaited_for_a_row_that_cannot_take_its_command(self):
        for more in "", "          - {name: late, wrong_state: true, error: t.d.No}\n":
            self.assert_passes_its_own_suite(TIMED_JOB + more, "t.d.Job/transition/finish/by/t.d.Finish/over")

    def test_a_detail_report_with_no_states_is_read_again(self):
        def empty(report):
            report["lifecycles"] = [{"entity": "desk.loan.Loan", "initial": "Open", "states": []}]

        path = self.folder() / "detail.json"
        self.specmut("audit", "--path", self.desk(), "--target", "interpreted", "--class", "guard-boundary",
                     "--report", f"detail={path}", status=0)
        edit(path, empty)
        for _ in range(2):
            self.specmut("merge", path, "--report", f"detail={path}", status=0)
        self.assertEqual(read(path)["lifecycles"][0]["states"], [])

    def test_nested_quantifiers_are_bounded(self):
        guard = "sku != t"
        for negated in [False, False, False, True, False, False]:
            guard = f"{{forall: {{as: t, in: tags, that: {guard}}}, none: n > 1}}"
            guard = f"{{none: [{guard}]}}" if negated else guard
        spec = self.spec(f"""
            format: ess/37
            system: a
            domain: a.b
            errors: [{{name: a.b.No}}]
            commands:
              - name: a.b.Do
                input: [{{name: n, type: Integer}}, {{name: sku, type: String}}, {{name: tags, type: List<String>}}]
                outcomes: [{{name: no, error: a.b.No, when: {guard}}}, {{name: yes, accepts: nothing}}]
            """)
        limits = {} if os.environ.get("SPECMUT_SANITIZED") else {resource.RLIMIT_AS: 1 << 30}
        result = self.specmut("run", "--path", spec, "--target", "interpreted", status=0, limits=limits)
        self.assertIn("passed a.b.Do/outcome/no\n", result.stdout)
