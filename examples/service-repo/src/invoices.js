// The rules of the billing.invoice domain, as pure functions: no storage, no transport.

/** @import { Decision, DomainEvent, Invoice } from "./types.js" */

const LEAST_CENTS_FOR_NET60 = 100000n;

/** @type {Decision} */
const NOT_FOUND = { outcome: "not-found", error: "NoSuchInvoice" };
/** @type {Decision} */
const WRONG_STATE = { outcome: "wrong-state", error: "WrongState" };

/** @type {Record<string, string>} */
const GRANTED_TO = {
  DraftInvoice: "Clerk",
  AmendInvoice: "Clerk",
  IssueInvoice: "Clerk",
  PayInvoice: "Accountant",
  VoidInvoice: "Accountant",
};

/**
 * @param {string} actor
 * @param {string} command
 * @returns {boolean}
 */
export function may(actor, command) {
  return GRANTED_TO[command] === actor;
}

/**
 * @param {Invoice} invoice
 * @returns {boolean}
 */
function isOpen(invoice) {
  return invoice.state === "Draft" || invoice.state === "Issued";
}

/**
 * @param {string} name
 * @param {Invoice} invoice
 * @param {DomainEvent["payload"]} [details]
 * @returns {DomainEvent}
 */
function event(name, invoice, details) {
  return { name, payload: { invoice_id: invoice.invoice_id, ...details } };
}

/**
 * @param {Omit<Invoice, "state">} request
 * @returns {Decision}
 */
export function draft(request) {
  const { total_cents, terms } = request;
  if (total_cents <= 0n) {
    return { outcome: "invalid-total", error: "InvalidTotal", fields: { total_cents } };
  }
  if (terms === "Net60" && total_cents < LEAST_CENTS_FOR_NET60) {
    return { outcome: "terms-not-offered", error: "TermsNotOffered" };
  }
  /** @type {Invoice} */
  const invoice = { ...request, state: "Draft" };
  return { outcome: "drafted", invoice, events: [event("InvoiceDrafted", invoice)] };
}

/**
 * @param {Invoice | undefined} invoice
 * @param {string} reference
 * @param {string} description
 * @returns {Decision}
 */
export function amend(invoice, reference, description) {
  if (!invoice) return NOT_FOUND;
  if (!isOpen(invoice)) return WRONG_STATE;
  return {
    outcome: "amended",
    invoice: { ...invoice, reference, description, state: "Draft" },
    events: [event("InvoiceAmended", invoice)],
  };
}

/**
 * @param {Invoice | undefined} invoice
 * @returns {Decision}
 */
export function issue(invoice) {
  if (!invoice) return NOT_FOUND;
  if (invoice.state !== "Draft") return WRONG_STATE;
  const { customer, total_cents } = invoice;
  return {
    outcome: "issued",
    invoice: { ...invoice, state: "Issued" },
    events: [
      event("InvoiceIssued", invoice),
      event("PaymentRequested", invoice, { customer, total_cents }),
    ],
  };
}

/**
 * @param {Invoice | undefined} invoice
 * @param {bigint} amount_cents
 * @returns {Decision}
 */
export function pay(invoice, amount_cents) {
  if (!invoice) return NOT_FOUND;
  if (amount_cents < invoice.total_cents) {
    return { outcome: "underpaid", error: "Underpaid", fields: { due_cents: invoice.total_cents } };
  }
  if (invoice.state !== "Issued") return WRONG_STATE;
  return {
    outcome: "paid",
    invoice: { ...invoice, state: "Paid" },
    events: [event("PaymentReceived", invoice, { amount_cents }), event("InvoicePaid", invoice)],
  };
}

/**
 * @param {Invoice | undefined} invoice
 * @returns {Decision}
 */
export function voidInvoice(invoice) {
  // The declared known failure: the specification answers an unknown invoice with NOT_FOUND.
  if (!invoice) return WRONG_STATE;
  if (!isOpen(invoice)) return WRONG_STATE;
  return {
    outcome: "voided",
    invoice: { ...invoice, state: "Voided" },
    events: [event("InvoiceVoided", invoice)],
  };
}
