// The Stryker and SARIF reports, against their published schemas and the detail report.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";

import Ajv from "ajv";
import addFormats from "ajv-formats";
import { schema as strykerSchema } from "mutation-testing-report-schema";
import YAML from "yaml";

import { audited, awkwardAudit, rendered, withEveryVerdict } from "./report_support.js";
import { ROOT } from "./schemas.js";

// SARIF's schema is draft 4, which only the older Ajv that comes with it reads.
function sarifValidator() {
  const require = createRequire(createRequire(import.meta.url).resolve("@microsoft/jest-sarif"));
  const ajv = new (require("ajv"))({ schemaId: "auto" });
  ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
  return ajv.compile(require("./schemas/sarif-2.1.0-rtm.5.json"));
}

const validators = {
  sarif: sarifValidator(),
  stryker: addFormats(new Ajv()).compile(strykerSchema),
};
const fixture = audited("examples/oracle-fixture");
const awkward = awkwardAudit();
const mixed = rendered(withEveryVerdict(fixture.json("detail")));
const strykerMutants = (audit) =>
  Object.values(audit.json("stryker").files).flatMap((file) => file.mutants);

for (const [kind, validate] of Object.entries(validators)) {
  test(`${kind} reports are valid`, () => {
    for (const audit of [fixture, awkward, mixed, audited("examples/billing")]) {
      assert.ok(validate(audit.json(kind)), JSON.stringify(validate.errors));
    }
    assert.ok(!validate({}));
  });
}

test("each verdict has its Stryker status, and a time-out is no Timeout", () => {
  const statuses = new Map(strykerMutants(mixed).map((mutant) => [mutant.id, mutant.status]));
  assert.deepEqual(
    mixed.json("detail").mutants.map((mutant) => statuses.get(mutant.id)),
    ["Killed", "Survived", "Ignored", "NoCoverage", "RuntimeError", "Ignored", "CompileError"],
  );
});

test("a Stryker replacement, applied in UTF-16 columns, is the mutant's edit", () => {
  for (const audit of [fixture, awkward]) {
    const detail = new Map(audit.json("detail").mutants.map((mutant) => [mutant.id, mutant]));
    assert.equal(strykerMutants(audit).length, detail.size);
    for (const { source, mutants } of Object.values(audit.json("stryker").files)) {
      const lines = source.split(/(?<=\n)/u);
      const startOf = (line) => lines.slice(0, line - 1).join("").length;
      const byCodePoint = (line, column) =>
        startOf(line) + [...(lines[line - 1] ?? "")].slice(0, column - 1).join("").length;
      for (const { id, location, replacement } of mutants) {
        let expected = source;
        for (const { location: at, text } of [...detail.get(id).replacements].reverse()) {
          const [start, end] = [
            byCodePoint(at.line, at.column),
            byCodePoint(at.end_line, at.end_column),
          ];
          expected = expected.slice(0, start) + text + expected.slice(end);
        }
        const [start, end] = [location.start, location.end].map(
          (at) => startOf(at.line) + at.column - 1,
        );
        assert.equal(source.slice(0, start) + replacement + source.slice(end), expected, id);
        assert.notDeepEqual(YAML.parse(expected), YAML.parse(source), id);
      }
    }
  }
});

test("SARIF points at the rule that nothing observes", () => {
  const id = "sets-drop/oracle.booking.MoveCheckout/moved/checkout_hour";
  const { results } = fixture.json("sarif").runs[0];
  const result = results.find((each) => each.partialFingerprints["specmutId/v1"] === id);
  const { artifactLocation, region } = result.locations[0].physicalLocation;
  const lines = readFileSync(join(ROOT, artifactLocation.uri), "utf8").split("\n");
  assert.match(lines[region.startLine - 1], /checkout_hour: input.checkout_hour/u);
  assert.match(result.message.text, /cause: unobserved/u);
});

test("SARIF has a result for what blocks, and suppresses what is accepted", () => {
  const { results, tool } = mixed.json("sarif").runs[0];
  assert.deepEqual(
    results.map((result) => [result.ruleId, result.level, result.suppressions?.[0].justification]),
    [
      ["survived", "error", undefined],
      ["survived", "note", "beyond-reach: why"],
      ["unwitnessed", "warning", undefined],
      ["inconclusive", "warning", undefined],
    ],
  );
  assert.deepEqual(
    tool.driver.rules.map((rule) => rule.id),
    ["survived", "unwitnessed", "inconclusive"],
  );
});

test("awkward text stays text in SARIF and Stryker", () => {
  const messages = awkward.json("sarif").runs[0].results.map((result) => result.message.text);
  const quoting = messages.find((message) => message.includes("</script>"));
  assert.ok(
    quoting.includes("é漢😀") && quoting.includes("\\[l\\](u)") && !quoting.includes("\x1b"),
  );
  assert.ok(!awkward.text("stryker").includes("<"));
  assert.ok(strykerMutants(awkward).some((mutant) => mutant.description.includes("</script><i>")));
});
