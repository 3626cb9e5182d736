"""What the audit must reach on real specifications."""

import json
import re

from auditing import AuditTest, by_id

INTERPRETED = ("--target", "interpreted")


def written_for(file):
    return re.search(r'Fails on the mutant ([^\s"]+)', file.read_text())[1]


class Corpus(AuditTest):
    def specifications(self):
        paths = sorted(path.parent for path in self.corpus().glob("*/system.yaml"))
        self.assertEqual(len(paths), 11)
        return paths

    def live_mutants(self, *options):
        audits = [self.detail("--path", spec, *INTERPRETED, *options) for spec in self.specifications()]
        return [mutant for audit in audits for mutant in audit["mutants"] if mutant["verdict"] != "stillborn"]

    def test_every_baseline_is_valid_and_passes_whole(self):
        for spec in self.specifications():
            with self.subTest(spec.name):
                self.specmut("validate", "--path", spec, status=0)
                self.specmut("run", "--path", spec, *INTERPRETED, status=0)

    def test_the_fourteen_classes_leave_few_sites_unreached_and_none_unsupported(self):
        live = self.live_mutants()
        unreached = [m["id"] for m in live if m["verdict"] == "unwitnessed" and m["cause"] != "unobserved"]
        self.assertLessEqual(len(unreached), 0.02 * len(live), unreached)
        self.assertEqual([mutant["id"] for mutant in live if mutant.get("cause") == "unsupported"], [])

    def test_nearly_every_mutant_of_every_class_is_settled_and_the_rest_are_explained(self):
        live = self.live_mutants("--class", "all")
        rest = [m for m in live if m["verdict"] not in ("killed", "equivalent") and m.get("cause") != "unobserved"]
        self.assertLessEqual(len(rest), 0.03 * len(live), [mutant["id"] for mutant in rest])
        self.assertEqual([m["id"] for m in rest if "trace" not in m and "cause" not in m], [])
        killed = [mutant for mutant in live if mutant["verdict"] == "killed"]
        uncaught = [mutant["id"] for mutant in killed if "caught_by" not in mutant]
        self.assertLessEqual(len(uncaught), 0.01 * len(killed), uncaught)

    def test_the_published_reasons_and_stillborn_causes_hold(self):
        published = self.corpus("EXPECTED.md").read_text()
        found = {}
        for name in ["ess-billing", "ess-oracle-fixture"]:
            report = self.specmut("audit", "--path", self.corpus(name), *INTERPRETED, "--format", "json").json()
            found.update({site["id"]: site["reason"] for site in report["unmutated_sites"]})
            found.update({m["id"]: m["stillborn"]["cause"] for m in report["mutants"] if "stillborn" in m})
        self.assertEqual(found, dict(re.findall(r"(?m)^\| `(\S+/\S+)` \| (?:stillborn \| )?`(\S+)` \|$", published)))

    def test_the_authored_scenarios_pass(self):
        options = ["--scenarios", self.corpus("ess-billing-scenarios"), "--only", "/authored/"]
        self.specmut("run", "--path", self.corpus("ess-billing"), *INTERPRETED, *options, status=0)

    def test_each_written_scenario_passes_on_the_original_and_fails_on_its_own_mutant(self):
        """Against a suite of one scenario, nearly every mutant needs a trace."""
        for name in ["ess-billing", "ess-oracle-fixture", "shelves"]:
            with self.subTest(name):
                suite = self.specmut("synthesize", "--path", self.corpus(name), status=0).json()
                suite["scenarios"] = dict([min(suite["scenarios"].items(), key=lambda item: len(item[1]["steps"]))])
                path, written = self.write("suite.json", json.dumps(suite)), self.folder()
                audit = ["--path", self.corpus(name), "--class", "all", "--suite", path]
                traced = [m for m in self.detail(*audit, "--write-scenarios", written)["mutants"] if "trace" in m]
                self.assertGreater(len(traced), 10)
                after = by_id(self.detail(*audit, "--scenarios", written))
                names = {written_for(file): file.name.split(".")[0] for file in written.iterdir()}
                for mutant in traced:
                    killers = [killer.split("/authored/")[-1] for killer in after[mutant["id"]]["killers"]]
                    self.assertIn(names[mutant["id"]], killers)
