"""Requests that the interpreter must take, and acts that no target could answer as claimed."""

import json

from auditing import AuditTest
from traps import fields, make, system

SIZE = {"name": "t.d.Size", "kind": "struct", "fields": fields("w:Integer h:Optional<Integer>"), "shorthand": "w"}
SIZES = "one:t.d.Size many:List<t.d.Size> named:Map<String,t.d.Size>"
BEST = {"entity": "t.d.Row", "where": "n > 0", "order_by": ["n desc"], "ties": "unordered", "first": "label"}


class Requests(AuditTest):
    def test_a_scalar_stands_for_a_struct_by_its_shorthand(self):
        sets = {name: f"input.{name}" for name in ["one", "many", "named"]}
        spec = self.spec(system(SIZES, [make(SIZES, sets)], types=[SIZE]))
        suite = self.specmut("synthesize", "--path", spec, status=0).json()

        def literals(**values):
            return {name: {"kind": "literal", "value": value} for name, value in values.items()}

        held = literals(one={"w": 1}, many=[{"w": 2}, {"w": 3, "h": 4}], named={"a": {"w": 5}})
        sent = literals(one=1, many=[2, {"w": 3, "h": 4}], named={"a": 5})
        suite["scenarios"]["t.d.Make/outcome/made"]["steps"] = [
            {"step": "execute_command", "command": "t.d.Make", "input": sent},
            {"step": "query_view", "view": "t.d.Rows"},
            {"step": "expect_view", "view": "t.d.Rows", "expectation": {"expect": "contains", "fields": held}},
        ]
        path = self.write("suite.json", json.dumps(suite))
        self.specmut("run", "--path", spec, "--suite", path, "--target", "interpreted", status=0)

    def test_an_act_may_not_rest_on_a_tie_for_first(self):
        commands = [
            make("n:Integer label:String", {"n": "input.n", "label": "input.label"}),
            make("", {"n": 0, "label": {"related": BEST}}, name="Copy"),
        ]
        spec = self.spec(system("n:Integer label:String", commands))
        for scores, status in [([3, 3, 1], 1), ([3, 1, 1], 0)]:
            acts = [{"command": "t.d.Make", "input": {"n": score, "label": "x"}} for score in scores]
            acts.append({"command": "t.d.Copy", "outcome": "made"})
            timeline = [{"at": f"2027-03-01T10:00:0{second}Z", **act} for second, act in enumerate(acts)]
            scenario = {"type": "ess-scenario/1", "domain": "t.d", "scenario": "s", "summary": "s"}
            path = self.write("s.yaml", json.dumps({**scenario, "timeline": timeline}))
            options = ["--scenarios", path, "--only", "authored", "--target", "interpreted"]
            result = self.specmut("run", "--path", spec, *options, status=status)
            self.assertEqual("ESS-AUTHOR-043" in result.stderr, status == 1)
