"""Inputs past a limit, or broken, are refused by name, in an address space of 2 GiB."""

import os
import resource

from auditing import AuditTest

MIB = 1 << 20
HEADER = "format: ess/37\nsystem: a\ndomain: a.b\n"
LAUGHS = "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1]\n" + "".join(
    f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 12)
)
BROKEN_YAML = {
    "limit of 128": "a: " + "[" * 1000000,
    "limit of 10 million nodes": LAUGHS,
    "10 million nodes": "-\n" * 10000000,
    "cycle": "a: &a [*a]",
    "invalid YAML": "a: [1, {b: 'cut sho",
    "`a` is repeated": "a: 1\na: 2\n",
}
BROKEN_JSON = {
    "limit of 128": "[" * 1000000,
    "is empty": "",
    "ends inside": '{"format": "ess-',
    "repeated": '{"a": 1, "a": 2}',
}


def related_chain(length):
    """Each entity needs a row of the one before. Only the system creates the first."""
    types, entities, events, commands = [], [], [], []
    for i in range(length):
        identity = f"{{name: id, type: a.b.Id{i}}}"
        types.append(f"{{name: a.b.Id{i}, kind: newtype, of: Uuid}}")
        entities.append(f"{{name: a.b.Row{i}, identity: {identity}, lifecycle: {{initial: A, states: [A], terminal: [A]}}}}")
        events.append(f"{{name: a.b.Made{i}, fields: [{identity}]}}")
        made = (f"{{name: made, creates: a.b.Row{i}, instance: id, emits: [a.b.Made{i}], "
                f"payload: {{a.b.Made{i}: {{id: {{generated: true}}}}}}}}")
        needs = (f"input: [{{name: parent, type: a.b.Id{i - 1}}}], outcomes: [{{name: orphan, error: a.b.No, "
                 "when_related: {via: input.parent, exists: false}}, ")
        commands.append(f"{{name: a.b.Make{i}, {needs if i else 'outcomes: ['}{made}]}}")
    parts = {"types": types, "entities": entities, "events": events, "commands": commands}
    return (HEADER + "errors: [{name: a.b.No}]\nactors: [{name: a.b.Clock, system: true, may: [a.b.Make0]}]\n"
            + "".join(f"{key}:\n" + "".join(f"- {item}\n" for item in items) for key, items in parts.items()))


class Limits(AuditTest):
    def capped(self, *arguments, status):
        limits = {} if os.environ.get("SPECMUT_SANITIZED") else {resource.RLIMIT_AS: 2048 * MIB}
        return self.specmut(*arguments, status=status, limits=limits, env={"MALLOC_ARENA_MAX": "512"})

    def assert_each_is_refused(self, path, contents, size_limit, *arguments):
        for part, content in {**contents, size_limit[0]: None}.items():
            with self.subTest(part):
                path.write_text(content or "")
                if content is None:
                    os.truncate(path, size_limit[1] + 1)
                self.assert_refused(self.capped(*arguments, status=1), 1, str(path), part)

    def test_a_file_of_a_specification(self):
        spec = self.desk()
        self.assert_each_is_refused(spec / "more.yaml", {**BROKEN_YAML, "is empty": "\n"},
                                    ("limit of 64 MiB", 64 * MIB), "validate", "--path", spec)

    def test_a_file_of_comments_is_not_empty(self):
        spec = self.desk()
        self.write("later.yaml", "# commands: []\n", spec)
        self.specmut("validate", "--path", spec, status=0)

    def test_a_scenario(self):
        folder = self.folder()
        self.assert_each_is_refused(folder / "s.yaml", {**BROKEN_YAML, "ESS-AUTHOR-": ""},
                                    ("limit of 64 MiB", 64 * MIB), "run", "--path", self.desk(),
                                    "--scenarios", folder, "--target", "interpreted")

    def test_a_suite(self):
        path = self.folder() / "suite.json"
        self.assert_each_is_refused(path, BROKEN_JSON, ("limit of 1 GiB", 1024 * MIB),
                                    "run", "--suite", path, "--target", "billing")

    def test_a_manifest(self):
        folder = self.folder()
        self.assert_each_is_refused(folder / "manifest.json", BROKEN_JSON, ("limit of 1 GiB", 1024 * MIB),
                                    "audit", "--collect", folder)

    def test_a_type_that_doubles_at_each_level(self):
        types = "".join(
            f"- {{name: a.b.T{i}, kind: struct, fields: [{{name: l, type: a.b.T{i + 1}}}, {{name: r, type: a.b.T{i + 1}}}]}}\n"
            for i in range(28)
        )
        spec = self.spec(f"{HEADER}types:\n{types}- {{name: a.b.T28, kind: newtype, of: Integer}}\n")
        self.assert_refused(self.capped("validate", "--path", spec, status=1), 1,
                            "`a.b.T12` is past the limit of 100,000 members", "has 1 error(s)")

    def test_a_long_chain_of_related_rows(self):
        result = self.capped("synthesize", "--path", self.spec(related_chain(260)), "--jobs", 2, status=0)
        self.assertRegex(result.stderr, r"Make259/outcome/made .* a chain of more than 256 related rows")
        self.assertNotIn("Make250/outcome/made", result.stderr)

    def test_only_a_thousand_errors_are_shown(self):
        types = "".join(f"- {{name: a.b.T{i}, kind: newtype, of: Nothing}}\n" for i in range(1200))
        result = self.capped("validate", "--path", self.spec(f"{HEADER}types:\n{types}"), status=1)
        self.assertEqual(result.stderr.count("error["), 1000)
        self.assert_refused(result, 1, "200 more are not shown", "1200 error(s)")

    def test_many_jobs_fit_the_address_space(self):
        arguments = ["audit", "--path", self.example("billing"), "--target", "billing", "--format", "json"]
        alone = self.specmut(*arguments, "--jobs", 1)
        self.assertEqual(self.capped(*arguments, "--jobs", 1024, status=alone.status).stdout, alone.stdout)

    def test_a_pattern_that_backtracks_without_end(self):
        result = self.specmut("audit", "--path", self.desk(), "--list", "--only", r"^(.|.|.)*\d{9}")
        self.assert_refused(result, 2, "too many steps")
