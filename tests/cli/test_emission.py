"""`--emit`, `--collect` and `specmut report`."""

import json
import shutil

from auditing import BUILD, DESK, TOO_LONG, TOO_SHORT, AuditTest, by_id, digest, edit, read

FORECAST = "specmut-emission.json"


class Emitted(AuditTest):
    def answered(self, *options):
        spec = self.desk()
        emission = self.emit(spec, *options)
        self.answer(emission, "--path", spec, "--target", "interpreted")
        return emission

    def boundaries(self, *options):
        """An answered emission of two mutants, both killed."""
        return self.answered("--class", "guard-boundary", *options)

    def collect(self, emission, *options):
        return self.specmut("audit", "--collect", emission, "--format", "json", *options)


class Emit(Emitted):
    def test_a53_a55_d19_the_layout(self):
        folder = self.folder()
        result = self.specmut("audit", "--path", self.desk(), "--emit", folder, status=0)
        self.assertRegex(result.stdout, r"^emitted \d+ mutant\(s\) of desk v1 \(2 stillborn, no suite; ")
        manifest = read(folder / "manifest.json")
        self.assertEqual(manifest["format"], "ess-mutation-manifest/7")
        self.assertEqual(manifest["baseline"]["suite_digest"], digest(folder / "baseline/suite.json"))
        for entry in manifest["mutants"]:
            files = {path.name for path in (folder / entry["id"]).iterdir()}
            self.assertEqual(read(folder / entry["id"] / "mutant.json"), entry)
            if "stillborn" in entry:
                self.assertEqual(files, {"mutant.json"})
            else:
                self.assertEqual(files, {"mutant.json", "suite.json", "ir.json"})
                self.assertEqual(entry["suite_digest"], digest(folder / entry["id"] / "suite.json"))

    def test_d17_d20_the_lowest_version_has_no_suite_digests(self):
        manifest = read(self.emit(self.desk(), "--class", "guard-boundary") / "manifest.json")
        self.assertEqual(manifest["format"], "ess-mutation-manifest/3")
        self.assertNotIn("suite_digest", json.dumps(manifest))

    def test_a53_a_folder_in_use_is_left_alone(self):
        mine = self.write("mine.txt", "mine")
        result = self.specmut("audit", "--path", self.desk(), "--emit", mine.parent)
        self.assert_refused(result, 1, "not a new or empty folder")
        self.assertEqual(list(mine.parent.iterdir()), [mine])

    def test_jobs_and_reuse_change_no_byte(self):
        spec = self.desk()

        def contents(*options):
            folder = self.emit(spec, "--class", "all", *options)
            self.assertEqual(list(folder.parent.iterdir()), [folder])
            return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.json")}

        for pack in [[], ["--pack"]]:
            self.assertEqual(contents(*pack, "--jobs", 3), contents(*pack, "--jobs", 1, "--no-reuse"))

    def test_a_claim_that_counts_text_needs_suite_40_on_every_route(self):
        counted = DESK.replace("        lifecycle:", "        invariants: [note.count <= 80]\n        lifecycle:")
        shown = "{name: days, type: Integer}]\n"
        spec = self.spec(counted.removesuffix(shown) + "{name: note, type: String}, " + shown)
        for options in [[], ["--no-reuse"]]:
            suites = self.emit(spec, "--pack", *options).glob("*/suite.json")
            versions = {(".count" in path.read_text(), read(path)["provenance"]["suite_version"]) for path in suites}
            self.assertEqual({version for counts, version in versions if counts}, {"ess-conformance/40"})
        older = self.specmut("synthesize", "--path", spec, "--max-suite-version", 38, status=0)
        self.assertNotIn(".count", older.stdout)

    def test_a_pack_holds_each_distinct_scenario_once(self):
        def bodies(*options):
            suites = self.emit(self.example("billing"), *options).rglob("suite.json")
            scenarios = [(suite, body) for suite in suites for body in read(suite)["scenarios"].values()]
            return [(suite.parent.name == "baseline", json.dumps(body["steps"])) for suite, body in scenarios]

        pack = bodies("--pack")
        self.assertEqual({steps for _, steps in pack}, {steps for _, steps in bodies()})
        baseline = {steps for is_baseline, steps in pack if is_baseline}
        others = [steps for is_baseline, steps in pack if not is_baseline]
        self.assertEqual(len(others), len(set(others) - baseline))


class Collect(Emitted):
    def assert_unscored(self, emission, part):
        result = self.collect(emission)
        mutants = by_id(result.json())
        self.assertEqual((result.status, mutants[TOO_LONG]["verdict"]), (3, "inconclusive"))
        self.assertIn(part, mutants[TOO_LONG]["unscored"])
        self.assertNotIn("killers", mutants[TOO_LONG])
        return mutants

    def test_a58_an_unusable_report_never_kills(self):
        pristine = self.boundaries()
        foreign = pristine / TOO_SHORT / "report.json"
        for part, spoil in {
            "report.json": lambda report: report.unlink(),
            "the text ends inside": lambda report: report.write_text(report.read_text()[:200]),
            "another suite": lambda report: shutil.copy(foreign, report),
            "is from `other 2`": lambda report: edit(report, lambda r: r.update(implementation="other 2")),
            "link": lambda report: report.symlink_to(report.rename(self.folder() / "moved.json")),
            "`failed` is 0": lambda report: edit(report, lambda r: r["counts"].update(failed=0)),
            "execution_status": lambda report: edit(report, lambda r: r.update(execution_status="passed")),
            "producer_profile": lambda report: edit(report, lambda r: r.update(producer_profile="mine")),
            "surplus": lambda report: edit(report, lambda r: r.update(surplus=1)),
        }.items():
            with self.subTest(part):
                emission = self.copy(pristine)
                spoil(emission / TOO_LONG / "report.json")
                self.assertEqual(self.assert_unscored(emission, part)[TOO_SHORT]["verdict"], "killed")

    def test_a58_in_a_pack(self):
        emission = self.boundaries("--pack")
        for report in emission.glob("pack-*/report.json"):
            shutil.copy(emission / "baseline/report.json", report)
        self.assert_unscored(emission, "another suite")

    def test_a41_an_unusable_baseline_report_exits_1(self):
        emission = self.boundaries()
        (emission / "baseline/report.json").unlink()
        self.assert_refused(self.collect(emission), 1, "baseline/report.json")

    def test_d24_one_changed_byte_of_a_suite_is_refused(self):
        for options, folder in [([], "baseline"), ([], TOO_LONG), (["--pack"], "pack-001")]:
            emission = self.boundaries(*options)
            suite = emission / folder / "suite.json"
            original = suite.read_bytes()
            suite.write_bytes(original[:-1] + b" ")
            self.assert_refused(self.collect(emission), 1, f"{folder}/suite.json differs in its bytes")
            suite.write_bytes(original.replace(b"\n", b"\r\n"))
            self.assert_refused(self.collect(emission), 1, "line endings")

    def test_the_forecast_binds_the_manifest(self):
        emission = self.boundaries()
        edit(emission / "manifest.json", lambda manifest: manifest["mutants"].pop())
        self.assert_refused(self.collect(emission), 1, FORECAST)

    def test_a29d_a_failure_that_the_original_passes_is_the_targets_own(self):
        emission = self.boundaries()
        self.restate(emission / TOO_LONG, {"desk.loan.Note/outcome/unknown": "failed"})
        mutant = by_id(self.detail("--collect", emission, status=3))[TOO_LONG]
        self.assertEqual((mutant["verdict"], mutant["cause"]), ("inconclusive", "target-disagrees"))
        self.assertEqual(mutant["disagreements"], ["desk.loan.Note/outcome/unknown"])
        self.assertEqual(self.collect(emission, "--allow", "target-disagrees").status, 0)

    def test_a44_a_target_that_follows_the_mutant_lets_it_survive(self):
        emission = self.boundaries()
        self.restate(emission / TOO_LONG, {})
        result = self.collect(emission, "--allow", "target-disagrees")
        self.assertEqual((result.status, by_id(result.json())[TOO_LONG]["verdict"]), (1, "survived"))

    def test_a24_a25_a_baseline_that_was_not_executed(self):
        emission = self.boundaries()
        self.restate(emission / "baseline", {"desk.loan.Note/outcome/unknown": "unsupported"})
        result = self.collect(emission)
        self.assertEqual(result.status, 0)
        self.assertEqual(by_id(result.json())[TOO_LONG]["excluded"], ["desk.loan.Note/outcome/unknown"])
        every = read(emission / "baseline/suite.json")["scenarios"]
        self.restate(emission / "baseline", dict.fromkeys(every, "unsupported"))
        self.assert_refused(self.collect(emission), 3, "nothing scored: ", "unknown (unsupported)\n")

    def test_a56_d25_first_version_reports(self):
        emission = self.boundaries()
        expected = self.collect(emission).stdout
        for path in emission.rglob("report.json"):
            report = read(path)
            failed = [f"failed {scenario}" for scenario in report["outcomes"]["failed"]]
            first = {key: report[key] for key in ["specification", "spec_digest", "implementation", "completed_at"]}
            first.update(format="ess-conformance-report/1", status=report["execution_status"],
                         scenarios_total=report["counts"]["total"], scenarios_failed=len(failed),
                         suite_version=report["suite"]["version"], failed_scenarios=failed)
            path.write_text(json.dumps(first))
        self.assertEqual(self.collect(emission).stdout, expected)
        edit(emission / TOO_LONG / "report.json", lambda report: report.update(scenarios_total=99))
        self.assert_unscored(emission, "covers 99")

    def test_a57_the_manifest_alone_gives_the_same_report(self):
        emission = self.answered()
        expected = self.collect(emission).stdout
        (emission / FORECAST).unlink()
        self.assertEqual(self.collect(emission).stdout, expected)

    def test_d20_older_manifests(self):
        emission = self.boundaries()
        expected = self.collect(emission).stdout
        (emission / FORECAST).unlink()
        manifest = emission / "manifest.json"
        edit(manifest, lambda document: document.update(format="ess-mutation-manifest/2"))
        self.assertEqual(self.collect(emission).stdout, expected)

        def first_version(document):
            document["format"] = "ess-mutation-manifest/1"
            for suite in [document["baseline"], *document["mutants"]]:
                del suite["refused"]
            by_id(document)[TOO_LONG]["refusals"] += 1

        edit(manifest, first_version)
        self.restate(emission / TOO_LONG, {})
        mutants = by_id(self.collect(emission).json())
        self.assertEqual([mutants[TOO_LONG]["verdict"], mutants[TOO_SHORT]["verdict"]], ["unwitnessed", "killed"])

    def test_a63_the_scope_is_the_manifests(self):
        self.assert_refused(self.collect(self.boundaries(), "--component", "desk"), 1, "the whole system")

    def test_d21_each_flaw_of_a_manifest_is_refused(self):
        emission = self.emit(self.desk())
        (emission / FORECAST).unlink()
        path = emission / "manifest.json"
        pristine = path.read_text()
        bound = {"digest": BUILD, "file": "known-failures.json", "implementation": "a 1", "implementation_build": BUILD}

        def top(**members):
            return lambda manifest: manifest.update(members)

        def entry(**members):
            return lambda manifest: by_id(manifest)[TOO_LONG].update(members)

        def site(kind, **members):
            return lambda manifest: manifest[f"{kind}_sites"][-1].update(members)

        def out_of_scope(manifest):
            mutant = by_id(manifest)[TOO_LONG]
            for key in set(mutant) - {"id", "class", "site", "change"}:
                del mutant[key]
            mutant["out_of_scope"] = True

        for part, spoil in [
            ("ess-mutation-manifest/8", top(format="ess-mutation-manifest/8")),
            ("needs ess-mutation-manifest/7", top(format="ess-mutation-manifest/6")),
            ("needs ess-mutation-manifest/4", top(format="ess-mutation-manifest/3")),
            ("surplus", top(surplus=1)),
            ("mutants[", entry(out_of_scope=True)),
            ("scenarios", lambda manifest: by_id(manifest)[TOO_LONG].pop("scenarios")),
            ("needs a `component`", out_of_scope),
            ("without a `component`", site("unavailable", reason="outside_component")),
            ("only a `precedence-swap`", entry(identical_answer="accept")),
            ("only a `precedence-swap`", entry(overlap_taken_by=["lent"])),
            ("`refusals` items", entry(refusals=9)),
            ("suite_digest", lambda manifest: manifest["baseline"].pop("suite_digest")),
            ("malformed digest", entry(suite_digest="sha256:AB")),
            ("malformed digest", top(spec_digest="12")),
            ("a `scenario` or a `subject`", entry(refusals=1, refused=[{"code": "ESS-SYNTH-003"}])),
            *[("not a plain path", entry(dir=name)) for name in ["../x", "/x", "a//b", "a/.", "a b", ""]],
            ("not the mutant's id", entry(dir="baseline")),
            ("out of order", lambda manifest: manifest["mutants"].reverse()),
            ("is empty", top(unmutated_sites=[])),
            ("out of order", lambda manifest: manifest["unmutated_sites"].reverse()),
            ("repeated", lambda manifest: manifest["unavailable_sites"].append(manifest["unavailable_sites"][-1])),
            ("also has a mutant", site("unmutated", id=TOO_LONG)),
            ("class `emit-swap`", site("unavailable", **{"class": "emit-drop"})),
            ("not the id of", site("unavailable", outcome="other")),
            ("sentence", site("unavailable", unaudited="It was not audited.")),
            ("not one of its class", site("unmutated", reason="system_actor")),
            ("`file` is not", top(known_failures={**bound, "file": "../other.json"})),
            ("`implementation` is empty", top(known_failures={**bound, "implementation": ""})),
        ]:
            with self.subTest(part):
                path.write_text(pristine)
                edit(path, spoil)
                self.assert_refused(self.collect(emission), 1, "manifest.json", part)


class Results(AuditTest):
    def setUp(self):
        self.suite = self.folder() / "suite.json"
        self.report = self.suite.with_name("report.json")
        self.specmut("synthesize", "--path", self.desk(), "--out", self.suite, status=0)

    def convert(self, change, *options):
        results = [{"scenario_id": scenario, "status": "passed"} for scenario in read(self.suite)["scenarios"]]
        document = {"format": "ess-conformance-results/1", "completed_at": 2**64 - 1, "results": results[::-1]}
        change(document)
        inputs = ["--suite", self.suite, "--results", self.write("results.json", json.dumps(document))]
        return self.specmut("report", *inputs, "--implementation", "desk 1", "--report-out", self.report, *options)

    def test_d30_results_become_a_report_whatever_they_say(self):
        result = self.convert(lambda d: d["results"][0].update(status="failed", message="no"), "--runner", "jest@29")
        report = read(self.report)
        self.assertEqual((result.status, report["execution_status"], report["counts"]["failed"]), (0, "failed", 1))
        self.assertEqual(report["producer_profile"], "external-scenario-status/1;runner=jest@29")
        self.assertEqual(report["completed_at"], 2**64 - 1)

    def test_d31_each_refusal_is_named(self):
        for name, spoil in {
            "MissingResult": lambda d: d["results"].pop(),
            "DuplicateResult": lambda d: d["results"].append(d["results"][0]),
            "UnknownScenario": lambda d: d["results"].append({"scenario_id": "a/outcome/b", "status": "passed"}),
            "UnknownStatus": lambda d: d["results"][0].update(status="skipped"),
            "SuiteDigestMismatch": lambda d: d.update(suite_digest=BUILD),
            "UnsupportedResultsFormat": lambda d: d.update(format="ess-conformance-results/2"),
        }.items():
            with self.subTest(name):
                self.assert_refused(self.convert(spoil), 2, name)
                self.assertFalse(self.report.exists())

    def test_d29_a_runner_needs_a_name_and_a_version(self):
        for label in ["jest", "@1", "jest@", "a b@1", "a;b@1"]:
            self.assert_refused(self.convert(lambda document: None, "--runner", label), 2, "NAME@VERSION")
