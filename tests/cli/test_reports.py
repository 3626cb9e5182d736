"""The text, on a pipe and a terminal; annotations; JUnit; and merging."""

import json
import os
import pty
import re
import subprocess

from harness import ROOT, SPECMUT, CliTest

AWKWARD = ("audit", "--path", "tests/report/awkward", "--target", "interpreted", "--class", "all")
PIECES = ("</script><i>", "a|b ]]>", "::error::x", "é漢😀 &amp; *z* [l](u)")
QUIET = {"GITHUB_ACTIONS": ""}

# Debian's package is for Debian's Python.
READ_JUNIT = """
import json, sys, junitparser
xml = junitparser.JUnitXml.fromfile(sys.argv[1])
cases = {case.name: [[type(end).__name__, end.message, end.text] for end in case.result]
         for suite in xml for case in suite}
print(json.dumps({"counts": [xml.tests, xml.failures, xml.errors, xml.skipped], "cases": cases}))
"""


def mutant(name, verdict, **members):
    location = {"file": "./a, b.yaml", "line": 3, "column": 5, "end_line": 3, "end_column": 9}
    return {
        "id": f"guard-negate/shop.{name}",
        "class": "guard-negate",
        "change": "`a` becomes `b`",
        "domain": "shop",
        "location": location,
        "verdict": verdict,
        **members,
    }


def every_verdict():
    refusal = {"code": "ESS-SYNTH-003", "scenario": "s/outcome/o", "subject": "outcome s/o"}
    accepted = {"kind": "beyond-reach", "reason": "no view may show it"}
    dead = {"kind": "dead-guard", "text": "unused", "unsatisfiable_guard": "(p and q)"}
    stillborn = {"cause": "ESS-COMMAND-007", "code": "ESS-MUTATE-002", "message": "it does nothing"}
    site = {"class": "sets-drop", "id": "sets-drop/shop.I", "reason": "creates_row"}
    return {
        "format": "specmut-audit/1",
        "system": "shop",
        "version": "v1",
        "spec_digest": "0" * 64,
        "implementation": "shop 1.0",
        "baseline": {"not_scored": [], "refusals": 0, "scenarios": 9},
        "counts": {},
        "mutants": [
            mutant("A", "killed", killers=["k1", "k2", "k3", "k4"]),
            mutant("B", "survived", cause="unobserved", cause_detail="add 100% of it to a view"),
            mutant("C", "survived", cause="unobserved", accepted=accepted),
            mutant("D", "unwitnessed", cause="unreachable", added_refusals=[refusal]),
            mutant("E", "inconclusive", cause="timed-out", excluded=["x"]),
            mutant("F", "equivalent", proof=dead),
            mutant("G", "stillborn", stillborn=stillborn),
            mutant("H", "unwitnessed", cause="search-limit", unchanged_suite=True),
        ],
        "unmutated_sites": [{**site, "unaudited": "it creates"}],
    }


class Reports(CliTest):
    def detail(self, document=None):
        return self.write("detail.json", json.dumps(document or every_verdict()).encode())

    def on_terminal(self, *arguments, **variables):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        environment = {**os.environ, **QUIET, "TERM": "xterm", "NO_COLOR": "", **variables}
        streams = {"stdout": theirs, "stderr": subprocess.DEVNULL}
        output = b""
        with subprocess.Popen([SPECMUT, *arguments], cwd=ROOT, env=environment, **streams):
            os.close(theirs)
            try:
                while chunk := os.read(ours, 65536):
                    output += chunk
            except OSError:  # how Linux says that the other end has closed
                pass
        return output.decode().replace("\r\n", "\n")

    def junit(self, *arguments):
        path = self.folder() / "junit.xml"
        self.specmut(*arguments, f"--report=junit={path}")
        return json.loads(subprocess.check_output(["/usr/bin/python3", "-c", READ_JUNIT, path]))

    def assert_quotes_awkward_text(self, text):
        self.assertTrue(any(all(piece in line for piece in PIECES) for line in text.split("\n")), text)
        self.assertNotIn("\x1b", text)
        self.assertNotRegex(text, r"(?m)^\s*::error::x")

    def test_a71_to_a75_come_first(self):
        text = self.specmut("merge", self.detail(), status=1).stdout
        change = "`a` becomes `b`"
        self.assertEqual(
            text.split("\n\n")[0].split("\n"),
            [
                "mutation audit of shop v1 against shop 1.0: 8 mutant(s), 1 killed, 2 survived, "
                "1 inconclusive, 1 stillborn, 2 unwitnessed, 1 equivalent "
                "(baseline: 9 scenario(s), 0 refusal(s)); 3 of 9 site(s) scored",
                f"survived guard-negate/shop.B: {change}; cause: unobserved",
                f"survived guard-negate/shop.C: {change}; cause: unobserved",
                f"unwitnessed guard-negate/shop.D: {change} — ESS-MUTATE-004; "
                "adds ESS-SYNTH-003 `s/outcome/o` (outcome s/o); cause: unreachable",
                f"unwitnessed guard-negate/shop.H: {change} — ESS-MUTATE-004: "
                "the suite does not change; cause: search-limit",
                f"inconclusive guard-negate/shop.E: {change}; not scored, as the baseline did not "
                "execute them: x (1 in total); cause: timed-out",
                f"equivalent guard-negate/shop.F: {change} — ESS-MUTATE-005: "
                "no input satisfies `(p and q)`",
                f"stillborn guard-negate/shop.G: {change} — ESS-MUTATE-002 ESS-COMMAND-007: "
                "it does nothing",
                "unmutated sets-drop/shop.I (creates_row): it creates",
                f"killed guard-negate/shop.A: {change} — by k1, k2, k3, … (4 in total)",
            ],
        )

    def test_each_row_of_the_summary_table_adds_up(self):
        text = self.specmut("merge", self.detail(), status=1).stdout
        self.assertRegex(text, r"\ndomain +mutants +killed +survived +crashed +timed out +accepted +rest\n")
        for name in ("shop", "guard-negate", "total"):
            self.assertEqual(re.search(rf"\n{name}([ \d]+)\n", text)[1].split(), list("8110114"))

    def test_a_terminal_gets_positions_colour_and_no_list_of_kills(self):
        plain = self.on_terminal("merge", self.detail(), NO_COLOR="1")
        self.assertIn("\n./a, b.yaml:3:5: survived guard-negate/shop.B\n", plain)
        self.assertIn("\n1 killed", plain)
        self.assertNotIn("shop.A", plain)
        coloured = self.on_terminal("merge", self.detail())
        self.assertNotEqual(coloured, plain)
        self.assertEqual(re.sub("\x1b\\[[\\d;]+m", "", coloured), plain)

    def test_github_actions_gets_an_annotation_for_each_blocker(self):
        notes = self.specmut("merge", self.detail(), env={"GITHUB_ACTIONS": "true"}).stderr
        commands = [line for line in notes.splitlines() if line.startswith("::")]
        self.assertEqual([line.split()[0] for line in commands], ["::error"] + ["::warning"] * 3)
        self.assertRegex(
            commands[0],
            r"^::error file=a%2C b.yaml,line=3,endLine=3,col=5,endColumn=9,title=[^:]*::survived "
            r"guard-negate/shop.B: .*%0A  next: add 100%25 of it to a view$",
        )
        self.assertNotIn("::", self.specmut("merge", self.detail(), env=QUIET).stderr)

    def test_junit_fails_exactly_what_blocks(self):
        read = self.junit("merge", self.detail())
        ends = {name[-1]: [end[0] for end in found] for name, found in read["cases"].items()}
        expected = {"A": [], "B": ["Failure"]}
        expected |= dict.fromkeys("DEH", ["Error"]) | dict.fromkeys("CFG", ["Skipped"])
        self.assertEqual(ends, expected)
        self.assertEqual(read["counts"], [8, 1, 3, 3])

    def test_junit_spells_out_what_xml_cannot_hold(self):
        document = every_verdict()
        document["mutants"][1]["change"] = "\x01\uffff\ufb01"
        message = self.junit("merge", self.detail(document))["cases"]["guard-negate/shop.B"][0][1]
        self.assertEqual(message, "survived: \\u{1}\\u{ffff}\ufb01")

    def test_awkward_text_stays_text(self):
        path = self.folder() / "detail.json"
        self.assert_quotes_awkward_text(self.specmut(*AWKWARD, f"--report=detail={path}").stdout)
        # As survivors, its mutants are quoted by the reports that list only findings.
        document = json.loads(path.read_bytes())
        for entry in document["mutants"]:
            if entry.pop("killers", None):
                entry["verdict"] = "survived"
        survivors = ("merge", self.detail(document))
        result = self.specmut(*survivors, env={"GITHUB_ACTIONS": "true"})
        self.assert_quotes_awkward_text(result.stderr)
        self.assertIn("::error::x %250A", result.stderr)
        self.assert_quotes_awkward_text(self.on_terminal(*survivors, NO_COLOR="1"))
        ends = [end for found in self.junit(*survivors)["cases"].values() for end in found]
        self.assert_quotes_awkward_text("\n".join(end[2] for end in ends))
        explained = self.specmut("explain", *AWKWARD[1:3], "guard-negate/awkward.desk.Open/refused")
        self.assert_quotes_awkward_text(explained.stdout)

    def test_d15_the_mutation_report_has_the_lowest_version_and_only_the_fourteen(self):
        def report(document):
            return self.specmut("merge", self.detail(document), "--format", "json").json()

        document = every_verdict()
        self.assertEqual(report(document)["format"], "ess-mutation-report/8")
        del document["unmutated_sites"]
        self.assertEqual(report(document)["format"], "ess-mutation-report/7")
        document["mutants"][-1]["class"] = "conjunct-drop"
        without = report(document)
        self.assertEqual(without["format"], "ess-mutation-report/3")
        self.assertEqual((without["counts"]["mutants"], len(without["mutants"])), (7, 7))

    def test_merge_joins_shards_and_refuses_a_missing_repeated_or_foreign_one(self):
        whole = every_verdict()

        def shard(number, **changes):
            share = {"shard": number, "shard_count": 2, "mutants": whole["mutants"][number - 1 :: 2]}
            share["unmutated_sites"] = whole["unmutated_sites"][: number - 1]
            return self.detail({**whole, **share, **changes})

        merged = self.specmut("merge", shard(2), shard(1), status=1).stdout
        self.assertEqual(merged, self.specmut("merge", self.detail()).stdout)
        for shards, reason in (
            ([shard(2)], "shard 1/2 is missing"),
            ([shard(1), shard(1), shard(2)], "shard 1/2 is repeated"),
            ([shard(1), shard(2, spec_digest="1" * 64)], "`spec_digest` differs"),
            ([shard(1), shard(2, component="other")], "`component` differs"),
            ([shard(1), shard(2, mutants=whole["mutants"])], "two shards hold"),
        ):
            refused = self.specmut("merge", *shards, status=1)
            self.assertIn(reason, refused.stderr)
            self.assertEqual(refused.stdout, "")
