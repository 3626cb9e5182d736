"""Audits of tests/specs, which use the constructs that the corpus does not."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path
from typing import Any

from harness import ROOT, CliTest

SPECS = ROOT / "tests" / "specs"


class LanguageTest(CliTest):
    def unexplained(self, name: str) -> dict[str, Any]:
        """The live mutants that are not killed, proved equivalent, unobserved or looser."""
        with tempfile.TemporaryDirectory() as folder:
            report = Path(folder) / "detail.json"
            audit = ("audit", "--target", "interpreted", "--class", "all")
            self.specmut(*audit, "--path", SPECS / name, "--report", f"detail={report}")
            mutants = json.loads(report.read_text())["mutants"]
        self.assertIn("killed", {mutant["verdict"] for mutant in mutants})
        return {
            mutant["id"]: mutant
            for mutant in mutants
            if mutant["verdict"] not in ("killed", "equivalent", "stillborn")
            and mutant["cause"] not in ("unobserved", "looser-rule")
        }

    def test_system_actors_fixtures_and_rare_branches(self) -> None:
        self.assertEqual(list(self.unexplained("jobs.yaml")), [])

    def test_references_row_sets_and_set_effects(self) -> None:
        self.assertEqual(list(self.unexplained("school.yaml")), [])

    def test_crowds_unrelated_references_and_rows_that_a_binding_moves(self) -> None:
        self.assertEqual(list(self.unexplained("lodge.yaml")), [])

    def test_bindings(self) -> None:
        self.assertEqual(list(self.unexplained("shop")), [])

    def test_computed_values_leave_only_the_instant_of_a_read(self) -> None:
        causes = {id_: mutant["cause"] for id_, mutant in self.unexplained("wallet.yaml").items()}
        bounds = [f"view-filter/wallet.cards.Expiring/{bound}" for bound in (0, 1)]
        self.assertEqual(causes, dict.fromkeys(bounds, "unsupported"))

    def test_what_no_scenario_can_drive_is_inconclusive_and_the_rest_is_audited(self) -> None:
        mutants = self.unexplained("lights.yaml")
        self.assertEqual(
            {(mutant["verdict"], mutant["cause"]) for mutant in mutants.values()},
            {("inconclusive", "unsupported")},
        )
        self.assertEqual(
            {id_.split("/")[1].removeprefix("lights.grid.") for id_ in mutants},
            {"Light", "Sense", "Sweep", "Overdue", "meter-hourly"},
        )
        self.assertIn(
            "a window on `now`, and a suite cannot set the time of day (lights.yaml:40:",
            mutants["guard-negate/lights.grid.Light/daytime"]["cause_detail"],
        )

    def test_validate_names_each_such_construct_with_its_position(self) -> None:
        notes = self.specmut("validate", "--path", SPECS / "lights.yaml", status=0).stderr
        for construct in (
            "a window on `now`",
            "a guard on an input that the system picks",
            "a system-issued command that addresses no row",
            "a one-time response",
            "a periodic binding",
        ):
            self.assertRegex(notes, rf"lights\.yaml:\d+:\d+: note: not executed: .*{construct}")

    def test_a_component_establishes_the_rows_of_another(self) -> None:
        scope = ("--path", SPECS / "shop", "--component", "post")
        with tempfile.TemporaryDirectory() as folder:
            suite = Path(folder) / "suite.json"
            self.specmut("synthesize", *scope, "--out", suite, status=0)
            self.assertIn("establish_entity", suite.read_text())
            self.assertNotIn('shop.sales.Place"', suite.read_text())
        self.specmut("run", *scope, "--target", "interpreted", status=0)
