"""A judge of synthesis from outside: each wrong rule in a hand-written target fails the suite."""

import os
import subprocess

from harness import SPECMUT, CliTest
from planted_faults import FAULTS

PLANTED = SPECMUT.with_name("specmut-planted")


class PlantedFaultsTest(CliTest):
    def planted(self, command, target, fault):
        return subprocess.run(
            [PLANTED, command, "--path", self.example(target), "--target", target],
            env={**os.environ, "PLANTED_FAULT": fault}, capture_output=True, text=True, timeout=60,
        )

    def test_the_baseline_is_green_with_no_fault(self):
        for target in ("billing", "oracle-fixture"):
            done = self.planted("run", target, "none")
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_each_fault_fails_a_scenario(self):
        for name, fault in FAULTS.items():
            with self.subTest(name):
                done = self.planted("run", fault.target, name)
                self.assertEqual(done.returncode, 1, done.stdout + done.stderr)
                self.assertRegex(done.stdout, r"\b[1-9]\d* failed")

    def test_a_fault_refuses_the_audit(self):
        """A23"""
        done = self.planted("audit", "billing", "zero-total-accepted")
        self.assertEqual(done.returncode, 3, done.stdout + done.stderr)
        self.assertIn("ESS-MUTATE-001", done.stderr)
        self.assertIn("billing.invoice.DraftInvoice/outcome/", done.stderr)

    def test_the_product_has_no_such_switch(self):
        self.assertNotIn(b"PLANTED_FAULT", SPECMUT.read_bytes())
