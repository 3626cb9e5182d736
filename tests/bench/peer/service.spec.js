// A few tests of the service's entry points, on SQLite in memory.

/* global beforeEach, afterEach, it */

import assert from "node:assert/strict";

import { BadRequest, Forbidden, execute, query } from "./src/service.js";
import { Store } from "./src/store.js";

const request = { customer: "c", reference: "r", description: "d", total_cents: 9n, terms: "Net30" };
let store;
let invoice_id;

const send = (command, input) => execute(store, null, command, { invoice_id, ...input }).outcome;

beforeEach(() => {
  store = new Store(":memory:");
  invoice_id = execute(store, "Clerk", "DraftInvoice", request).invoice.invoice_id;
});

afterEach(() => store.close());

it("refuses", () => {
  assert.throws(() => execute(store, "Clerk", "PayInvoice", {}), Forbidden);
  assert.throws(() => send("DraftInvoice", { ...request, terms: "Never" }), BadRequest);
  assert.equal(send("DraftInvoice", { ...request, total_cents: 0n }), "invalid-total");
  assert.equal(send("DraftInvoice", { ...request, terms: "Net60" }), "terms-not-offered");
});

it("amends", () => {
  assert.equal(send("AmendInvoice", { reference: "s", description: "e" }), "amended");
  assert.equal(query(store, "Invoices")[0].reference, "s");
});

it("issues", () => {
  assert.equal(send("IssueInvoice"), "issued");
  assert.equal(send("IssueInvoice"), "wrong-state");
  assert.equal(query(store, "Receivables").length, 1);
});

it("pays", () => {
  send("IssueInvoice");
  assert.equal(send("PayInvoice", { amount_cents: 8n }), "underpaid");
  assert.equal(send("PayInvoice", { amount_cents: 9n }), "paid");
  assert.deepEqual(store.published("InvoicePaid"), [{ invoice_id }]);
});

it("voids", () => {
  assert.equal(send("VoidInvoice"), "voided");
  assert.equal(send("VoidInvoice"), "wrong-state");
});
