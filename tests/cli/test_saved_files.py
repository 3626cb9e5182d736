"""Files as editors, libraries and checkouts leave them."""

import json
import textwrap

from auditing import BUILD, DESK, AuditTest, digest, read, serve

LINE_ENDINGS = "only the line endings differ"


def with_crlf(path):
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))


class Forms(AuditTest):
    def test_every_encoding_gives_the_same_model(self):
        text = textwrap.dedent(DESK).lstrip("\n")
        expected = self.specmut("compile", "--path", self.desk(), status=0).stdout
        for name, content in {
            "crlf": text.replace("\n", "\r\n").encode(),
            "bom": text.encode("utf-8-sig"),
            "utf-16": text.replace("\n", "\r\n").encode("utf-16"),
            "unended": text.rstrip().encode(),
            "markers": f"%YAML 1.2\n--- # é\n{text}...\n".encode(),
        }.items():
            with self.subTest(name):
                path = self.write(f"{name} (copie n°2)/system.yaml", content).parent
                self.assertEqual(self.specmut("compile", "--path", path, status=0).stdout, expected)

    def test_an_act_may_have_any_yaml_timestamp(self):
        def run(second, status):
            acts = "".join(f"- {{at: '{at}', command: desk.loan.Lend, input: {{days: 3, note: n}}, outcome: lent}}\n"
                           for at in ["2027-03-01 14:30:00+05:30", second])
            path = self.write("s.yaml", f"type: ess-scenario/1\ndomain: desk.loan\nscenario: s\nsummary: s\ntimeline:\n{acts}")
            return self.specmut("run", "--path", self.desk(), "--scenarios", path, "--target", "interpreted", status=status)

        self.assertIn("passed desk.loan/authored/s\n", run("2027-03-01T09:00:01Z", 0).stdout)
        self.assertIn("later than the one before", run("2027-03-01T09:00:00+00:00", 1).stderr)

    def test_pasted_yaml_is_told_what_it_is(self):
        for part, text in {"Markdown fence": "```yaml\nsystem: a\n```\n",
                           "line 1 has a no-break space": "format:\u00a0ess/23\nsystem: a\n"}.items():
            self.assert_refused(self.specmut("validate", "--path", self.spec(text)), 1, part)

    def test_what_json_lacks_is_named(self):
        for part, text in {
            "2:8: cannot read this JSON: JSON allows no comma": '{\n "a": 1,\n}',
            "no comments": "// reviewed\n{}",
            "double quotes": "{'a': 1}",
            "NaN": '{"a": NaN}',
            "Markdown fence": "```json\n{}\n```",
            "UTF-16": "{}".encode("utf-16"),
        }.items():
            result = self.specmut("audit", "--collect", self.write("manifest.json", text).parent)
            self.assert_refused(result, 1, part)


class LineEndings(AuditTest):
    """A file that is bound by digest is hashed as read, and a converted one is refused as that."""

    def setUp(self):
        self.files = self.folder()
        self.path = self.desk()
        self.target = ["--implementation-build", BUILD, *serve(self.path, "error-swap/desk.loan.Note/unknown")]
        self.observed = ["--observed-report", "report.json", "--execution-context", "execution.json"]
        self.known = ["--known-failing", "known-failures.json"]
        self.here("synthesize", "--path", self.path, "--out", "suite.json")
        self.here("run", "--suite", "suite.json", "--report-out", "report.json",
                  "--execution-context-out", "execution.json", *self.target)
        self.here("known-failures", "init", *self.observed)

    def here(self, *arguments):
        return self.specmut(*arguments, cwd=self.files)

    def account(self):
        return self.here("report", "--suite", "suite.json", *self.observed, *self.known, "--accounting-out", "a.json")

    def test_a_suite(self):
        with_crlf(self.files / "suite.json")
        self.assert_refused(self.account(), 2, LINE_ENDINGS)
        result = self.here("run", "--suite", "suite.json", *self.known, "--accounting-out", "a.json", *self.target)
        self.assert_refused(result, 2, LINE_ENDINGS)

    def test_results_for_a_converted_copy_of_the_suite(self):
        copy = self.write("copy.json", (self.files / "suite.json").read_bytes())
        with_crlf(copy)
        results = {"format": "ess-conformance-results/1", "completed_at": 1, "suite_digest": digest(copy),
                   "results": [{"scenario_id": name, "status": "passed"} for name in read(copy)["scenarios"]]}
        result = self.here("report", "--suite", "suite.json", "--implementation", "x", "--report-out", "r.json",
                           "--results", self.write("results.json", json.dumps(results)))
        self.assert_refused(result, 2, "SuiteDigestMismatch", LINE_ENDINGS)

    def test_a_report(self):
        with_crlf(self.files / "report.json")
        self.assert_refused(self.account(), 2, LINE_ENDINGS)

    def test_another_change_is_not_called_line_endings(self):
        with (self.files / "report.json").open("a") as report:
            report.write("\r\n")
        result = self.account()
        self.assert_refused(result, 2, "report_digest")
        self.assertNotIn(LINE_ENDINGS, result.stderr)

    def test_a_declaration_and_its_accounting(self):
        self.account()
        with_crlf(self.files / "known-failures.json")
        self.assertEqual(self.here("known-failures", "check", *self.observed).status, 0)
        self.assert_refused(self.here("known-failures", "check", *self.observed, "--accounting", "a.json"), 2, LINE_ENDINGS)

    def test_the_files_of_an_emission(self):
        emission = self.emit(self.path, "--class", "error-swap", "--known-failing", self.files / "known-failures.json")
        for name, status in ("known-failures.json", 2), ("manifest.json", 1):
            with_crlf(emission / name)
            self.assert_refused(self.specmut("audit", "--collect", emission), status, name, LINE_ENDINGS)
