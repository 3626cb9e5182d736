domain: billing.invoice
summary: Invoices and their payment. Money is counted in cents.

types:
  - name: billing.invoice.InvoiceId
    kind: newtype
    of: Uuid

  - name: billing.invoice.Terms
    kind: enum
    variants: [OnReceipt, Net30, Net60]

entities:
  - name: billing.invoice.Invoice
    identity: {name: invoice_id, type: billing.invoice.InvoiceId}
    fields:
      - {name: customer, type: billing.email.Address}
      - {name: reference, type: String}
      - {name: description, type: String}
      - {name: total_cents, type: Integer}
      - {name: terms, type: billing.invoice.Terms}
    lifecycle:
      initial: Draft
      states: [Draft, Issued, Paid, Voided]
      terminal: [Paid, Voided]
      transitions:
        # `amend` and `void` start from two states (from-drop). `amend` can also end
        # elsewhere without leaving a state unreachable (transition-to).
        - {name: amend, from: [Draft, Issued], to: Draft}
        - {name: issue, from: [Draft], to: Issued}
        - {name: pay, from: [Issued], to: Paid}
        - {name: void, from: [Draft, Issued], to: Voided}

# Whoever writes an invoice may neither settle nor cancel it.
actors:
  - name: billing.invoice.Clerk
    may:
      - billing.invoice.DraftInvoice
      - billing.invoice.AmendInvoice
      - billing.invoice.IssueInvoice

  - name: billing.invoice.Accountant
    may:
      - billing.invoice.PayInvoice
      - billing.invoice.VoidInvoice

# Any refusal could name another of these by mistake (error-swap).
errors:
  - name: billing.invoice.InvalidTotal
    summary: An invoice must ask for at least one cent.
    fields:
      - {name: total_cents, type: Integer}

  - name: billing.invoice.TermsNotOffered
    summary: Sixty days are offered from 1,000.00 upwards.

  - name: billing.invoice.Underpaid
    summary: The payment does not cover the invoice.
    fields:
      - {name: due_cents, type: Integer}

  - name: billing.invoice.NoSuchInvoice

  - name: billing.invoice.WrongState
    summary: The invoice is not in a state that allows this.

events:
  # These five have the same fields, so one could be published in place of another (emit-swap).
  - name: billing.invoice.InvoiceDrafted
    fields: [{name: invoice_id, type: billing.invoice.InvoiceId}]
  - name: billing.invoice.InvoiceAmended
    fields: [{name: invoice_id, type: billing.invoice.InvoiceId}]
  - name: billing.invoice.InvoiceIssued
    fields: [{name: invoice_id, type: billing.invoice.InvoiceId}]
  - name: billing.invoice.InvoicePaid
    fields: [{name: invoice_id, type: billing.invoice.InvoiceId}]
  - name: billing.invoice.InvoiceVoided
    fields: [{name: invoice_id, type: billing.invoice.InvoiceId}]

  - name: billing.invoice.PaymentRequested
    fields:
      - {name: invoice_id, type: billing.invoice.InvoiceId}
      - {name: customer, type: billing.email.Address}
      - {name: total_cents, type: Integer}

  - name: billing.invoice.PaymentReceived
    fields:
      - {name: invoice_id, type: billing.invoice.InvoiceId}
      - {name: amount_cents, type: Integer}

commands:
  - name: billing.invoice.DraftInvoice
    input:
      - {name: customer, type: billing.email.Address}
      - {name: reference, type: String}
      - {name: description, type: String}
      - {name: total_cents, type: Integer}
      - {name: terms, type: billing.invoice.Terms}
    outcomes:
      # A guard can be off by one (guard-boundary) or the wrong way round (guard-negate).
      - name: invalid-total
        when: total_cents <= 0
        error: billing.invoice.InvalidTotal
        payload:
          billing.invoice.InvalidTotal: {total_cents: input.total_cents}

      # `all` could be `any` (guard-connective). A total of 0 on sixty days meets both
      # refusals, and the first one answers (precedence-swap); `validate` points that out.
      - name: terms-not-offered
        when:
          all:
            - terms == Net60
            - total_cents < 100000
        error: billing.invoice.TermsNotOffered

      - name: drafted
        creates: billing.invoice.Invoice
        instance: invoice_id
        # `reference` and `description` are both text, and easily mixed up (sets-retarget).
        sets:
          customer: input.customer
          reference: input.reference
          description: input.description
          total_cents: input.total_cents
          terms: input.terms
        emits: [billing.invoice.InvoiceDrafted]
        payload:
          billing.invoice.InvoiceDrafted: {invoice_id: {generated: true}}

  - name: billing.invoice.AmendInvoice
    input:
      - {name: invoice_id, type: billing.invoice.InvoiceId}
      - {name: reference, type: String}
      - {name: description, type: String}
    outcomes:
      - {name: not-found, unknown_instance: true, error: billing.invoice.NoSuchInvoice}
      - {name: wrong-state, wrong_state: true, error: billing.invoice.WrongState}

      - name: amended
        summary: An issued invoice goes back to Draft, and has to be issued again.
        moves: billing.invoice.Invoice.amend
        instance: invoice_id
        # A forgotten write leaves the old text in place (sets-drop).
        sets:
          reference: input.reference
          description: input.description
        emits: [billing.invoice.InvoiceAmended]
        payload:
          billing.invoice.InvoiceAmended: {invoice_id: input.invoice_id}

  - name: billing.invoice.IssueInvoice
    input:
      - {name: invoice_id, type: billing.invoice.InvoiceId}
    outcomes:
      - {name: not-found, unknown_instance: true, error: billing.invoice.NoSuchInvoice}
      - {name: wrong-state, wrong_state: true, error: billing.invoice.WrongState}

      - name: issued
        moves: billing.invoice.Invoice.issue
        instance: invoice_id
        # Either of two events could be left out (emit-drop).
        emits:
          - billing.invoice.InvoiceIssued
          - billing.invoice.PaymentRequested
        payload:
          billing.invoice.InvoiceIssued: {invoice_id: input.invoice_id}
          billing.invoice.PaymentRequested:
            invoice_id: input.invoice_id
            customer: {subject: customer}
            total_cents: {subject: total_cents}

  - name: billing.invoice.PayInvoice
    input:
      - {name: invoice_id, type: billing.invoice.InvoiceId}
      - {name: amount_cents, type: Integer}
    outcomes:
      - {name: not-found, unknown_instance: true, error: billing.invoice.NoSuchInvoice}

      # A guard on a stored field. It is tried before the invoice's state is.
      - name: underpaid
        when_subject:
          predicate: total_cents > input.amount_cents
        error: billing.invoice.Underpaid
        payload:
          billing.invoice.Underpaid: {due_cents: {subject: total_cents}}

      - {name: wrong-state, wrong_state: true, error: billing.invoice.WrongState}

      - name: paid
        moves: billing.invoice.Invoice.pay
        instance: invoice_id
        emits:
          - billing.invoice.PaymentReceived
          - billing.invoice.InvoicePaid
        payload:
          billing.invoice.PaymentReceived:
            invoice_id: input.invoice_id
            amount_cents: input.amount_cents
          billing.invoice.InvoicePaid: {invoice_id: input.invoice_id}

  - name: billing.invoice.VoidInvoice
    input:
      - {name: invoice_id, type: billing.invoice.InvoiceId}
    outcomes:
      - {name: not-found, unknown_instance: true, error: billing.invoice.NoSuchInvoice}
      - {name: wrong-state, wrong_state: true, error: billing.invoice.WrongState}

      - name: voided
        moves: billing.invoice.Invoice.void
        instance: invoice_id
        emits: [billing.invoice.InvoiceVoided]
        payload:
          billing.invoice.InvoiceVoided: {invoice_id: input.invoice_id}

views:
  # A suite sees stored data through views alone. This one shows every field and the state:
  # take a field out, and the audit reports the writes that nothing checks any more.
  - name: billing.invoice.Invoices
    source: billing.invoice.Invoice
    consistency: read_your_writes
    fields:
      - {name: invoice_id, type: billing.invoice.InvoiceId}
      - {name: customer, type: billing.email.Address}
      - {name: reference, type: String}
      - {name: description, type: String}
      - {name: total_cents, type: Integer}
      - {name: terms, type: billing.invoice.Terms}
      - {name: state, type: billing.invoice.Invoice.State}

  # What customers still owe, the largest debt first (order-flip).
  - name: billing.invoice.Receivables
    source: billing.invoice.Invoice
    consistency: read_your_writes
    filter: state == Issued
    order_by: [total_cents desc]
    fields:
      - {name: invoice_id, type: billing.invoice.InvoiceId}
      - {name: customer, type: billing.email.Address}
      - {name: total_cents, type: Integer}
