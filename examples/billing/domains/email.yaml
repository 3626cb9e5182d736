domain: billing.email
summary: Mail to customers.

types:
  - name: billing.email.Address
    kind: newtype
    of: String

  - name: billing.email.Template
    kind: enum
    variants: [PaymentRequest, Reminder]

errors:
  - name: billing.email.Bounced
    summary: The provider did not take the message.

events:
  - name: billing.email.EmailSent
    fields:
      - {name: recipient, type: billing.email.Address}
      - {name: template, type: billing.email.Template}

  - name: billing.email.EmailUndelivered
    fields:
      - {name: recipient, type: billing.email.Address}
      - {name: template, type: billing.email.Template}

commands:
  - name: billing.email.SendEmail
    input:
      - {name: recipient, type: billing.email.Address}
      - {name: template, type: billing.email.Template}
    outcomes:
      # No input decides this, so a scenario tells the target to take it.
      - name: bounced
        external: the mail provider rejects the address
        error: billing.email.Bounced

      - name: sent
        emits: [billing.email.EmailSent]
        payload:
          billing.email.EmailSent:
            recipient: input.recipient
            template: input.template
