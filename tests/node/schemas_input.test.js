// The schemas of what users write.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import test from "node:test";

import { ROOT, assertAccepted, assertTellsBroken, readDocument, validator } from "./schemas.js";

const SHARED = join(ROOT, "../shared");
const needsShared = { skip: !existsSync(SHARED) };

function assertFolderAccepted(folder) {
  const paths = readdirSync(folder, { recursive: true })
    .filter((path) => path.endsWith(".yaml") && !path.includes("node_modules"))
    .filter((path) => !basename(path).startsWith("specmut"));
  assert.ok(paths.length > 0);
  for (const path of paths) {
    const document = readDocument(join(folder, path));
    const kind = basename(path) === "ess-inputs.yaml" ? "inputs" : "specification";
    assertAccepted(document.type ? "scenario" : kind, document, path);
  }
}

test("every schema is a valid draft-07 schema", () => {
  for (const file of readdirSync(join(ROOT, "spec-schemas"))) {
    if (file.endsWith(".json")) assert.ok(validator(basename(file, ".schema.json")));
  }
});

test("the examples are accepted", () => assertFolderAccepted(join(ROOT, "examples")));

test("the loader's and the mutator's test specifications are accepted", () => {
  assertFolderAccepted(join(ROOT, "tests/load/specs"));
  assertFolderAccepted(join(ROOT, "tests/mutate/specs"));
});

test("the corpus and the cases are accepted", needsShared, () => {
  assertFolderAccepted(join(SHARED, "corpus"));
  assertFolderAccepted(join(SHARED, "cases"));
  assertAccepted("suite", readDocument(join(SHARED, "corpus/suites/ess-oracle-fixture.json")));
});

test("a broken domain file is rejected", () => {
  const domain = readDocument(join(ROOT, "examples/billing/domains/invoice.yaml"));
  assertTellsBroken("specification", domain, [
    (file) => (file.comands = []),
    (file) => delete file.domain,
    (file) => (file.format = "ess/23"),
    (file) => (file.types[0].kind = "alias"),
    (file) => (file.types[0].variants = ["A"]),
    (file) => (file.types[1].variants = []),
    (file) => delete file.entities[0].lifecycle.initial,
    (file) => file.entities[0].lifecycle.states.push("lower"),
    (file) => (file.commands[0].outcomes = []),
    (file) => (file.commands[0].outcomes[0].name = "InvalidTotal"),
    (file) => (file.commands[0].outcomes[0].when = 3),
    (file) => (file.commands[0].outcomes[0].when = { all: [{ reference: { matches: "a+" } }] }),
    (file) => (file.commands[0].outcomes[0].when_related = { via: "input.id", exists: true }),
    (file) => (file.commands[0].outcomes[2].emit = []),
    (file) => (file.commands[0].outcomes[2].sets.terms = ["Net30"]),
    (file) => (file.views[0].shape = "billing.invoice.Row"),
    (file) => (file.views[1].order_by = ["total_cents downwards"]),
  ]);
});

test("a broken component or binding is rejected", () => {
  const components = readDocument(join(ROOT, "examples/oracle-fixture/components.yaml"));
  assertTellsBroken("specification", components, [
    (file) => delete file.components[0].name,
    (file) => (file.components[0].reached_by = "post"),
    (file) => delete file.bindings[0].delivery,
    (file) => (file.bindings[0].on_failure = "escalate"),
    (file) => (file.bindings[3].on_failure.retry.attempts = 1),
  ]);
});

test("a broken ess-inputs.yaml is rejected", () => {
  const inputs = { format: "ess-inputs/1", specification: ["a/system.yaml"], scenarios: [] };
  assertTellsBroken("inputs", inputs, [
    (file) => delete file.scenarios,
    (file) => (file.format = "ess-inputs/9"),
    (file) => file.specification.push("a/system.yaml"),
    (file) => file.specification.push("../system.yaml"),
    (file) => file.specification.push("/system.yaml"),
  ]);
});

test("a broken authored scenario is rejected", () => {
  const path = join(ROOT, "examples/billing-scenarios/an-amended-invoice-is-no-longer-owed.yaml");
  assertTellsBroken("scenario", readDocument(path), [
    (file) => (file.type = "ess-scenario/0"),
    (file) => delete file.summary,
    (file) => (file.timeline[0].at = "yesterday"),
    (file) => delete file.timeline[0].capture.field,
    (file) => (file.assert[0].ranked = true),
  ]);
});
