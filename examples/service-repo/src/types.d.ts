export type State = "Draft" | "Issued" | "Paid" | "Voided";
export type Terms = "OnReceipt" | "Net30" | "Net60";

/** Cents are bigints: the specification's Integer has 64 bits, and a number holds only 53. */
export interface Invoice {
  invoice_id: string;
  customer: string;
  reference: string;
  description: string;
  total_cents: bigint;
  terms: Terms;
  state: State;
}

export type Fields = Record<string, unknown>;

export interface DomainEvent {
  name: string;
  payload: Fields;
}

/** What a command decides. An accepted one names the invoice to save and the events to publish. */
export type Decision =
  | { outcome: string; invoice: Invoice; events: DomainEvent[] }
  | { outcome: string; error: string; fields?: Fields };
