components:
  # Callers reach this one over the network, so it must check their grants
  # (grant-add, grant-drop). examples/service-repo implements it.
  - name: invoice-service
    summary: Keeps invoices and records their payment.
    reached_by: network
    owns:
      domains: [billing.invoice]
    accepts:
      commands:
        - billing.invoice.DraftInvoice
        - billing.invoice.AmendInvoice
        - billing.invoice.IssueInvoice
        - billing.invoice.PayInvoice
        - billing.invoice.VoidInvoice
    publishes:
      events:
        - billing.invoice.InvoiceDrafted
        - billing.invoice.InvoiceAmended
        - billing.invoice.InvoiceIssued
        - billing.invoice.InvoicePaid
        - billing.invoice.InvoiceVoided
        - billing.invoice.PaymentRequested
        - billing.invoice.PaymentReceived

  - name: email-service
    summary: Hands messages to the mail provider.
    owns:
      domains: [billing.email]
    accepts:
      commands: [billing.email.SendEmail]
    publishes:
      events:
        - billing.email.EmailSent
        - billing.email.EmailUndelivered

bindings:
  - name: email-the-payment-request
    summary: Ask the customer to pay. If the mail bounces, say so, for a person to follow up.
    when:
      event: billing.invoice.PaymentRequested
    invoke:
      command: billing.email.SendEmail
    mapping:
      recipient: event.customer
      template: PaymentRequest
    delivery: at_least_once
    on_failure:
      escalate:
        emits: billing.email.EmailUndelivered
