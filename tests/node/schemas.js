// Validation against spec-schemas/, for any test that has a document to check.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import Ajv from "ajv";
import YAML from "yaml";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const ajv = new Ajv({ strictTypes: false });

export function readDocument(path) {
  const text = readFileSync(path, "utf8");
  return path.endsWith(".json") ? JSON.parse(text) : YAML.parse(text, { merge: true });
}

export function validator(kind) {
  if (!ajv.getSchema(kind)) {
    ajv.addSchema(readDocument(join(ROOT, "spec-schemas", `${kind}.schema.json`)), kind);
  }
  return ajv.getSchema(kind);
}

export function assertAccepted(kind, document, label = kind) {
  const validate = validator(kind);
  assert.ok(validate(document), `${label}: ${ajv.errorsText(validate.errors)}`);
}

// The document is accepted as it is, and rejected after any one of the edits.
export function assertTellsBroken(kind, document, edits) {
  assertAccepted(kind, document);
  for (const edit of edits) {
    const broken = structuredClone(document);
    edit(broken);
    assert.ok(!validator(kind)(broken), `${kind} accepts ${edit}`);
  }
}
