// The schemas of what specmut writes, checked against real output.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import test, { after } from "node:test";

import { ROOT, assertAccepted, assertTellsBroken, readDocument } from "./schemas.js";

const SPECMUT = resolve(ROOT, process.env.SPECMUT ?? "build/specmut");
const BILLING = join(ROOT, "examples/billing");
const CORPUS = join(ROOT, "../shared/corpus");
const DECLARATION = join(ROOT, "known-failures/billing.json");
const FAULTY_SERVICE = [
  ...["--known-failing", DECLARATION, "--eventual-timeout", "0.05", "--target", "process"],
  ...["--implementation-build", readDocument(DECLARATION).implementation_build],
  ...["--", SPECMUT, "serve", "--path", BILLING],
  ...["--mutant", "error-swap/billing.invoice.PayInvoice/not-found"],
];

const scratch = mkdtempSync(join(tmpdir(), "specmut-schemas-"));
after(() => rmSync(scratch, { recursive: true }));

// Runs specmut in a new folder, and gives a reader of the files that it wrote there.
function specmut(...words) {
  const cwd = mkdtempSync(join(scratch, "run-"));
  const { stderr } = spawnSync(SPECMUT, words, { cwd, stdio: ["ignore", "ignore", "pipe"] });
  return (file) => {
    assert.ok(existsSync(join(cwd, file)), `${words.join(" ")} wrote no ${file}\n${stderr}`);
    return readDocument(join(cwd, file));
  };
}

function firstStep(suite, kind) {
  const steps = Object.values(suite.scenarios).flatMap((scenario) => scenario.steps);
  return steps.find((step) => step.step === kind);
}

const withVerdict = (report, verdict) => report.mutants.find((entry) => entry.verdict === verdict);

test("suites", () => {
  assertAccepted("suite", readDocument(join(ROOT, "suites/oracle-fixture.json")));
  assertTellsBroken("suite", readDocument(join(ROOT, "suites/billing.json")), [
    (suite) => delete suite.provenance.spec_digest,
    (suite) => (suite.extension = true),
    (suite) => (firstStep(suite, "expect_outcome").step = "expect_luck"),
    (suite) => delete firstStep(suite, "capture_instance").field,
    (suite) => (firstStep(suite, "execute_command").input.customer = "bare"),
    (suite) => (firstStep(suite, "expect_view").expectation.expect = "resembles"),
  ]);
});

test("the suite and the report of each corpus system", { skip: !existsSync(CORPUS) }, () => {
  const isSystem = (name) => existsSync(join(CORPUS, name, "system.yaml"));
  const systems = readdirSync(CORPUS).filter(isSystem);
  assert.ok(systems.length > 0);
  for (const name of systems) {
    const path = ["--path", join(CORPUS, name)];
    assertAccepted("suite", specmut("synthesize", ...path, "--out", "s.json")("s.json"), name);
    const audited = specmut("audit", ...path, "--target", "interpreted", "--report-out", "r.json");
    assertAccepted("mutation-report", audited("r.json"), name);
  }
});

test("a mutation report", () => {
  const audit = ["audit", "--path", BILLING, "--report-out", "r.json"];
  assertAccepted("mutation-report", specmut(...audit, ...FAULTY_SERVICE)("r.json"));
  assertTellsBroken("mutation-report", specmut(...audit, "--target", "billing")("r.json"), [
    (report) => (report.format = "ess-mutation-report/2"),
    (report) => (report.counts.killed = -1),
    (report) => (report.component = "invoice-service"),
    (report) => (report.unmutated_sites = []),
    (report) => delete withVerdict(report, "killed").killers,
    (report) => (withVerdict(report, "killed").verdict = "survived"),
    (report) => delete withVerdict(report, "stillborn").stillborn,
  ]);
});

test("an emission", () => {
  const scope = ["--component", "invoice-service", "--class", "emit-drop"];
  const read = specmut("audit", "--path", BILLING, ...scope, "--emit", "out");
  const manifest = read("out/manifest.json");
  assertTellsBroken("mutation-manifest", manifest, [
    (broken) => delete broken.baseline,
    (broken) => (broken.baseline.dir = "../baseline"),
    (broken) => (broken.mutants.find((entry) => entry.dir).out_of_scope = true),
    (broken) => (broken.mutants.find((entry) => entry.out_of_scope).out_of_scope = false),
  ]);
  for (const { id } of manifest.mutants.filter((entry) => !entry.out_of_scope)) {
    assertTellsBroken("mutant", read(`out/${id}/mutant.json`), [(broken) => delete broken.site]);
  }
});

test("a detail report, and the forecast of an emission and of a pack", () => {
  const audit = ["audit", "--path", BILLING, "--class", "all"];
  const detail = ["--report", "detail=d.json", "--report", "html=r.html"];
  assertTellsBroken("audit", specmut(...audit, ...detail, ...FAULTY_SERVICE)("d.json"), [
    (broken) => (withVerdict(broken, "inconclusive").cause = "bad-luck"),
    (broken) => delete broken.mutants[0].location.line,
  ]);
  for (const pack of [[], ["--pack"]]) {
    const forecast = specmut(...audit, "--emit", "out", ...pack)("out/specmut-emission.json");
    assertAccepted("audit", forecast.audit);
    assertTellsBroken("emission", forecast, [(broken) => delete broken.baseline.suite_digest]);
  }
});

test("the records of a run under a declaration", () => {
  const read = specmut(
    ...["run", "--path", BILLING, "--report-out", "report.json"],
    ...["--execution-context-out", "execution.json", "--accounting-out", "accounting.json"],
    ...FAULTY_SERVICE,
  );
  assertTellsBroken("conformance-report", read("report.json"), [
    (report) => (report.format = "ess-conformance-report/1"),
    (report) => delete report.outcomes.skipped,
    (report) => (report.suite.digest = report.spec_digest),
  ]);
  assertTellsBroken("conformance-execution", read("execution.json"), [
    (context) => (context.implementation_build = "1.0.0"),
  ]);
  assertTellsBroken("known-failure-accounting", read("accounting.json"), [
    (accounting) => delete accounting.unexpected_failed,
  ]);
  assertTellsBroken("known-failures", readDocument(DECLARATION), [
    (declaration) => (declaration.failures = []),
    (declaration) => (declaration.failures[0].reason = " "),
  ]);
});

test("plain results, and the report that specmut makes of them", () => {
  const suite = join(ROOT, "suites/billing.json");
  const ids = Object.keys(readDocument(suite).scenarios);
  const results = {
    format: "ess-conformance-results/1",
    completed_at: 1700000000000,
    results: ids.map((id) => ({ scenario_id: id, status: "passed" })),
  };
  assertTellsBroken("conformance-results", results, [
    (broken) => (broken.results[0].status = "skipped"),
  ]);
  const path = join(scratch, "results.json");
  writeFileSync(path, JSON.stringify(results));
  const read = specmut(
    ...["report", "--suite", suite, "--results", path, "--implementation", "desk 1.0"],
    ...["--runner", "pytest@8.0", "--report-out", "report.json"],
  );
  assertAccepted("conformance-report", read("report.json"));
});

test("a conformance report of version 1", () => {
  const report = {
    format: "ess-conformance-report/1",
    specification: "lending/v1",
    spec_digest: "0123456789abcdef".repeat(4),
    implementation: "desk 1.0",
    status: "failed",
    scenarios_total: 4,
    scenarios_failed: 1,
    suite_version: "ess-conformance/4",
    failed_scenarios: ["failed lending.desk.Return/outcome/late"],
    completed_at: 1700000000000,
  };
  assertTellsBroken("conformance-report", report, [
    (broken) => broken.failed_scenarios.push("passed lending.desk.Return/outcome/early"),
  ]);
});

test("specmut.yaml", () => {
  assertTellsBroken("configuration", specmut("init")("specmut.yaml"), [
    (options) => (options.clas = "all"),
    (options) => (options.jobs = 0),
    (options) => (options.adapter = "python3 adapter.py"),
  ]);
});

test("accepted entries", () => {
  const audit = ["audit", "--path", BILLING, "--target", "interpreted", "--report-out", "out.json"];
  const { id } = specmut(...audit)("out.json").unmutated_sites[0];
  const entry = ["add", id, "--as", "beyond-reach", "--reason", "it has no mutant"];
  const read = specmut("accepted", ...entry, "--path", BILLING, "--accepted", "accepted.yaml");
  assertTellsBroken("accepted", read("accepted.yaml"), [
    (file) => (file.entries[id].kind = "gap"),
    (file) => (file.entries[id].reason = " "),
    (file) => delete file.entries[id].stamp,
  ]);
});
