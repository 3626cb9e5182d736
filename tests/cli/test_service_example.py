"""examples/service-repo: a real service, audited through its adapter under a declaration."""

import json
import os
import shutil
import subprocess
import urllib.error
import urllib.request

from harness import SPECMUT, CliTest

KNOWN_FAILURE = "billing.invoice.VoidInvoice/outcome/not-found"
THE_BUG = "if (!invoice) return WRONG_STATE;"
THE_FIX = "if (!invoice) return NOT_FOUND;"


class ServiceExampleTest(CliTest):
    def setUp(self):
        """Each test has a copy of the service and its specification to edit."""
        original = self.example("service-repo")
        self.spec_folder = self.copy(self.example("billing"))
        self.service = self.spec_folder.with_name("service-repo")
        shutil.copytree(original, self.service, ignore=shutil.ignore_patterns("node_modules"))
        (self.service / "node_modules").symlink_to(original / "node_modules")
        self.cache = self.folder()
        self.declaration = self.service / "known-failures.json"
        self.declared_build = json.loads(self.declaration.read_text())["implementation_build"]

    def edit(self, path, old, new):
        text = path.read_text()
        self.assertEqual(text.count(old), 1)
        path.write_text(text.replace(old, new))

    def edit_rules(self, old, new):
        self.edit(self.service / "src" / "invoices.js", old, new)

    def script(self, name, *arguments, status, build=""):
        done = subprocess.run(
            ["sh", self.service / "conformance" / name, *arguments],
            env={**os.environ, "SPECMUT": str(SPECMUT), "SERVICE_BUILD": build, "XDG_CACHE_HOME": str(self.cache)},
            capture_output=True, text=True, timeout=120,
        )
        self.assertEqual(done.returncode, status, done.stderr[-2000:])
        return done

    def audit_without_declaration(self, *options, status):
        return self.specmut(
            "audit", "--path", self.spec_folder, "--component", "invoice-service", *options,
            "--eventual-timeout", "0.05", "--target", "process",
            "--", "node", self.service / "conformance" / "adapter.js", status=status,
        )

    def test_the_audit_passes_with_its_declaration(self):
        detail = self.service / "detail.json"
        self.script("audit.sh", "--report", f"detail={detail}", status=0)
        mutants = json.loads(detail.read_text())["mutants"]
        causes = {m["cause"] for m in mutants if m["verdict"] == "inconclusive"}
        self.assertEqual(causes, {"known-failed", "no-baseline-control"}, "see the README's table")
        disagreements = [scenario for m in mutants for scenario in m.get("disagreements", [])]
        self.assertFalse([s for s in disagreements if not s.startswith("billing.invoice.VoidInvoice/")], "only the bug")
        self.assertFalse([m["id"] for m in mutants if KNOWN_FAILURE in m.get("killers", [])])

    def test_the_audit_is_refused_without_it(self):
        """A23"""
        refused = self.audit_without_declaration(status=3)
        self.assertIn("ESS-MUTATE-001", refused.stderr)
        self.assertIn(KNOWN_FAILURE, refused.stderr)

    def test_the_fix_makes_the_declaration_stale(self):
        """A67"""
        self.edit_rules(THE_BUG, THE_FIX)
        refused = self.script("audit.sh", status=2, build=self.declared_build)
        self.assertIn("known-failures.stale", refused.stderr)
        self.script("known-failures.sh", "rebind", status=2)
        shutil.copy(self.example("service-repo") / "src" / "invoices.js", self.service / "src")
        self.script("audit.sh", status=0)

    def test_the_fixed_service_needs_no_declaration_and_no_allowance(self):
        self.edit_rules(THE_BUG, THE_FIX)
        self.audit_without_declaration(status=0)

    def test_a_denial_that_publishes_is_caught_with_or_without_extensions(self):
        self.edit_rules(THE_BUG, THE_FIX)
        denial = "throw new Forbidden(`not allowed to ${command}`);"
        row = '{invoice_id: "i", customer: "", reference: "", description: "", total_cents: 1n, terms: "", state: ""}'
        self.edit(self.service / "src" / "service.js", denial,
                  f'{{ store.save({row}, [{{name: "InvoicePaid", payload: {{}}}}]); {denial} }}')
        adapter = self.service / "conformance" / "adapter.js"
        for script in 'node "$0"', 'cat | node "$0"':
            done = self.specmut("run", "--path", self.spec_folder, "--component", "invoice-service",
                                "--only", "DraftInvoice/grant/denied", "--trace", "--target", "process",
                                "--", "sh", "-c", script, adapter, status=1)
            self.assertIn("billing.invoice.InvoicePaid was published", done.stdout)
            self.assertEqual("observe_events" in done.stderr, script.startswith("cat"))

    def test_a_new_build_is_refused_until_it_is_rebound(self):
        """A64"""
        self.edit_rules(THE_BUG, f"{THE_BUG} // still wrong")
        self.assertIn("known-failures.identity", self.script("audit.sh", status=2).stderr)
        self.script("known-failures.sh", "rebind", status=0)
        self.script("audit.sh", "--only", "^order-flip", status=0)

    def test_init_drafts_the_same_declaration(self):
        kept = self.declaration.read_text()
        [failure] = json.loads(kept)["failures"]
        self.declaration.unlink()
        words = ["--reason", failure["reason"], "--tracking", failure["tracking"]]
        self.script("known-failures.sh", "init", *words, status=0)
        self.assertEqual(self.declaration.read_text(), kept, "run `make suites`")

    def drafts_in_baseline(self):
        suite = self.specmut(
            "synthesize", "--path", self.spec_folder, "--component", "invoice-service", status=0
        ).json()
        return sorted({
            " ".join(str(step["input"][key]["value"]) for key in ("total_cents", "terms"))
            for scenario in suite["scenarios"].values()
            for step in scenario["steps"]
            if step["step"] == "execute_command" and step["command"].endswith("DraftInvoice")
        })

    def test_a_bug_where_the_baseline_does_not_look_is_no_kill(self):
        """The service refuses every draft that the baseline does not send."""
        known = json.dumps(self.drafts_in_baseline())
        first_rule = "if (total_cents <= 0n) {"
        bug = f"if (!{known}.includes(total_cents + ' ' + terms)) return NOT_FOUND;"
        self.edit_rules(first_rule, bug + first_rule)
        detail = self.service / "detail.json"
        done = self.script(
            "audit.sh", "--allow", "target-disagrees", "--report", f"detail={detail}",
            status=0, build=self.declared_build,
        )
        disputed = [m for m in json.loads(detail.read_text())["mutants"] if "disagreements" in m]
        self.assertTrue(disputed)
        for mutant in disputed:
            self.assertIn(f"target disagrees under {mutant['id']}", done.stdout)
            self.assertFalse(set(mutant["disagreements"]) & set(mutant.get("killers", [])))
            if "killers" not in mutant:
                self.assertEqual(mutant["cause"], "target-disagrees")

    def test_the_server_answers_over_http(self):
        server = subprocess.Popen(
            ["node", self.service / "src" / "server.js"],
            env={**os.environ, "PORT": "0", "DATABASE": str(self.service / "test.sqlite")},
            stdout=subprocess.PIPE, text=True,
        )
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        address = server.stdout.readline().split()[-1]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def ask(name, body=None, actor="Clerk"):
            data = body and json.dumps(body).encode()
            request = urllib.request.Request(f"{address}/{name}", data, {"X-Actor": actor})
            try:
                response = direct.open(request, timeout=30)
            except urllib.error.HTTPError as refusal:
                response = refusal
            with response:
                return response.status, json.load(response)

        draft = {"customer": "a@example.test", "reference": "PO-1", "description": "Roof",
                 "total_cents": 2**63 - 1, "terms": "Net60"}
        self.assertEqual(ask("DraftInvoice", draft, actor="Accountant")[0], 403)
        self.assertEqual(ask("DraftInvoice", {**draft, "total_cents": "1"})[0], 400)
        self.assertEqual(ask("DraftInvoice", {**draft, "total_cents": 0})[0], 422)
        self.assertEqual(ask("DraftInvoice", draft)[0], 200)
        _, [row] = ask("Invoices")
        self.assertEqual(row, {**draft, "invoice_id": row["invoice_id"], "state": "Draft"})
