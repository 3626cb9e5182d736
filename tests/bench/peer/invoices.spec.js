// A few tests of the pure functions: the work at which Stryker is fastest.

/* global it */

import assert from "node:assert/strict";

import { amend, draft, issue, may, pay, voidInvoice } from "./src/invoices.js";

const request = { invoice_id: "1", customer: "c", total_cents: 100n, terms: "Net30" };
const held = (state) => ({ ...request, state });
const outcomes = (...decisions) => decisions.map((decision) => decision.outcome).join(" ");

it("grants", () => {
  assert.ok(may("Clerk", "DraftInvoice") && !may("Clerk", "PayInvoice"));
});

it("drafts", () => {
  assert.equal(
    outcomes(
      draft(request),
      draft({ ...request, total_cents: 0n }),
      draft({ ...request, terms: "Net60" }),
    ),
    "drafted invalid-total terms-not-offered",
  );
});

it("amends", () => {
  assert.equal(
    outcomes(amend(held("Issued"), "r", "d"), amend(held("Paid")), amend()),
    "amended wrong-state not-found",
  );
});

it("issues", () => {
  assert.equal(
    outcomes(issue(held("Draft")), issue(held("Paid")), issue()),
    "issued wrong-state not-found",
  );
});

it("pays", () => {
  assert.equal(
    outcomes(pay(held("Issued"), 100n), pay(held("Issued"), 99n), pay(held("Paid"), 100n), pay()),
    "paid underpaid wrong-state not-found",
  );
});

it("voids", () => {
  assert.equal(
    outcomes(voidInvoice(held("Draft")), voidInvoice(held("Paid")), voidInvoice()),
    "voided wrong-state not-found",
  );
});
