// The service's entry points, shared by the HTTP server and the conformance adapter.

import { randomUUID } from "node:crypto";

import { amend, draft, issue, may, pay, voidInvoice } from "./invoices.js";

/** @import { Store } from "./store.js" */
/** @import { Decision, Fields, Terms } from "./types.js" */

export class BadRequest extends Error {}
export class Forbidden extends Error {}

/** @type {Terms[]} */
const TERMS = ["OnReceipt", "Net30", "Net60"];

/**
 * @param {Fields} input
 * @param {string} key
 * @returns {string}
 */
function text(input, key) {
  const value = input[key];
  if (typeof value !== "string") throw new BadRequest(`${key} must be text`);
  return value;
}

/**
 * @param {Fields} input
 * @param {string} key
 * @returns {bigint}
 */
function cents(input, key) {
  const value = input[key];
  if (typeof value !== "bigint" || value !== BigInt.asIntN(64, value)) {
    throw new BadRequest(`${key} must be a 64-bit integer`);
  }
  return value;
}

/**
 * @param {Fields} input
 * @returns {Terms}
 */
function terms(input) {
  const value = TERMS.find((candidate) => candidate === input.terms);
  if (!value) throw new BadRequest(`terms must be one of ${TERMS.join(", ")}`);
  return value;
}

/**
 * @param {Store} store
 * @param {string} command
 * @param {Fields} input
 * @returns {Decision}
 */
function decide(store, command, input) {
  const addressed = () => store.find(text(input, "invoice_id"));
  switch (command) {
    case "DraftInvoice":
      return draft({
        invoice_id: randomUUID(),
        customer: text(input, "customer"),
        reference: text(input, "reference"),
        description: text(input, "description"),
        total_cents: cents(input, "total_cents"),
        terms: terms(input),
      });
    case "AmendInvoice":
      return amend(addressed(), text(input, "reference"), text(input, "description"));
    case "IssueInvoice":
      return issue(addressed());
    case "PayInvoice":
      return pay(addressed(), cents(input, "amount_cents"));
    case "VoidInvoice":
      return voidInvoice(addressed());
    default:
      throw new BadRequest(`there is no command ${command}`);
  }
}

/**
 * @param {Store} store
 * @param {string | null} actor null for a request from inside the system, which needs no grant
 * @param {string} command
 * @param {Fields} input
 * @returns {Decision}
 */
export function execute(store, actor, command, input) {
  if (actor !== null && !may(actor, command)) throw new Forbidden(`not allowed to ${command}`);
  return store.atomically(() => {
    const decision = decide(store, command, input);
    if ("invoice" in decision) store.save(decision.invoice, decision.events);
    return decision;
  });
}

/**
 * @param {Store} store
 * @param {string} view
 * @returns {Fields[]}
 */
export function query(store, view) {
  if (view === "Invoices") return store.invoices();
  if (view === "Receivables") return store.receivables();
  throw new BadRequest(`there is no view ${view}`);
}
