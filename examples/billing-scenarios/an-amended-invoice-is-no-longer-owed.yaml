# A scenario written by hand, which runs beside the synthesized ones:
#
#   specmut run --path examples/billing --scenarios examples/billing-scenarios --target billing
type: ess-scenario/1
domain: billing.invoice
scenario: an-amended-invoice-is-no-longer-owed
summary: Amending an issued invoice takes it off the receivables until it is issued again.

arrange:
  - {instance: invoice, entity: billing.invoice.Invoice}

timeline:
  - at: 2027-03-01T09:00:00Z
    command: billing.invoice.DraftInvoice
    actor: billing.invoice.Clerk
    input:
      customer: accounts@example.test
      reference: PO-1041
      description: Roof repair
      total_cents: 240000
      terms: Net60
    outcome: drafted
    events: [{event: billing.invoice.InvoiceDrafted}]
    capture: {instance: invoice, event: billing.invoice.InvoiceDrafted, field: invoice_id}

  - at: 2027-03-01T09:05:00Z
    command: billing.invoice.IssueInvoice
    actor: billing.invoice.Clerk
    input: {invoice_id: {$instance: invoice}}
    outcome: issued

  - at: 2027-03-02T14:00:00Z
    command: billing.invoice.AmendInvoice
    actor: billing.invoice.Clerk
    input: {invoice_id: {$instance: invoice}, reference: PO-1042, description: Roof repair}
    outcome: amended

assert:
  - view: billing.invoice.Receivables
    excludes: {invoice_id: {$instance: invoice}}
  - view: billing.invoice.Invoices
    contains: {invoice_id: {$instance: invoice}, reference: PO-1042, state: Draft}
