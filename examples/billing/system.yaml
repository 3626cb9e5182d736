# A small system whose every rule can be observed, so its audit ends with nothing to report.
# Each of the fourteen mutation classes has a site here; the comments point them out.
#
#   specmut audit --path examples/billing --target billing
format: ess/23
system: billing
version: v1
summary: Invoices from draft to payment, and the email that asks for the money.

domains:
  - billing.invoice
  - billing.email
