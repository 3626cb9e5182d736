"""Wrong rules for the hand-written targets. They exist only in a test build.

Run as `planted_faults.py SOURCE`, it prints that C file with each of its faults behind a switch.
The environment variable PLANTED_FAULT turns one on, so one build serves them all.
"""

import re
import sys
from collections import defaultdict, namedtuple
from pathlib import Path

# `site` is text that occurs once in the file. The part in «» is replaced by `wrong`: an expression
# for an expression, or statements for statements (which end with `;`).
Fault = namedtuple("Fault", "target file site wrong")


def billing(site, wrong, file="billing.c"):
    return Fault("billing", file, site, wrong)


def oracle(site, wrong, file="oracle_fixture.c"):
    return Fault("oracle-fixture", file, site, wrong)


TOTAL_GUARD = "if («draft.total_cents <= 0»)"
TERMS_GUARD = '«string_equal(draft.terms, "Net60")» &&'
LIMIT_GUARD = "&& «draft.total_cents < LEAST_CENTS_FOR_NET60»"
PAYMENT_GUARD = "if («amount_cents < invoice->total_cents»)"
OPEN = "return «invoice->state == DRAFT || invoice->state == ISSUED»;"
AMEND_TEXTS = """«invoice->reference = request_text(request, "reference");
                  invoice->description = request_text(request, "description");»"""
ANNOUNCE_PAID = '«announce(request, INVOICE("InvoicePaid"), invoice);»'
GRANT = "return «!actor || !route->actor || string_equal(actor, route->actor)»;"
OWED = "if («invoices.items[i].state == ISSUED»)"
SORT_OWED = "«SORT(owed, largest_total_first, NULL);»"
ATTEMPTS = "attempt < «RELEASE_ATTEMPTS»"
TIE_BREAK = "return «strcmp(first->room, second->room)»;"

FAULTS = {
    # Guards
    "zero-total-accepted": billing(TOTAL_GUARD, "draft.total_cents < 0"),
    "one-cent-refused": billing(TOTAL_GUARD, "draft.total_cents <= 1"),
    "negative-total-accepted": billing(TOTAL_GUARD, "draft.total_cents == 0"),
    "refusals-in-the-wrong-order": billing(
        TOTAL_GUARD, 'draft.total_cents <= 0 && !string_equal(draft.terms, "Net60")'
    ),
    "terms-limit-one-too-high": billing(LIMIT_GUARD, "draft.total_cents <= 100000"),
    "terms-limit-one-too-low": billing(LIMIT_GUARD, "draft.total_cents < 99999"),
    "terms-limit-also-on-net30": billing(TERMS_GUARD, '!string_equal(draft.terms, "OnReceipt")'),
    "terms-limit-also-on-receipt": billing(TERMS_GUARD, '!string_equal(draft.terms, "Net30")'),
    "exact-payment-refused": billing(PAYMENT_GUARD, "amount_cents <= invoice->total_cents"),
    "one-cent-short-accepted": billing(PAYMENT_GUARD, "amount_cents < invoice->total_cents - 1"),
    "overpayment-refused": billing(PAYMENT_GUARD, "amount_cents != invoice->total_cents"),
    "state-checked-before-amount": billing(
        PAYMENT_GUARD, "invoice->state == ISSUED && amount_cents < invoice->total_cents"
    ),
    "no-nights-accepted": oracle("if («nights < 1» ||", "nights < 0"),
    "longest-stay-refused": oracle("|| «nights > LONGEST_STAY»", "nights >= LONGEST_STAY"),
    # Lifecycle
    "draft-can-be-paid": billing("if («invoice->state != ISSUED»)", "!is_open(invoice)"),
    "issued-twice": billing("if («invoice->state != DRAFT»)", "!is_open(invoice)"),
    "paid-invoice-stays-open": billing(OPEN, "invoice->state != VOIDED"),
    "issued-invoice-is-closed": billing(OPEN, "invoice->state == DRAFT"),
    "amendment-keeps-the-state": billing("«invoice->state = DRAFT;»", ";"),
    "void-marks-it-paid": billing("invoice->state = «VOIDED»;", "PAID"),
    "any-identity-finds-a-row": billing("if («string_equal(invoice->id, id)»)", "true"),
    # Writes
    "amendment-swaps-fields": billing(
        AMEND_TEXTS,
        """invoice->reference = request_text(request, "description");
           invoice->description = request_text(request, "reference");""",
    ),
    "amendment-forgets-a-field": billing(
        AMEND_TEXTS, 'invoice->reference = request_text(request, "reference");'
    ),
    "terms-not-stored": billing("«save_new_invoice(request, &draft);»",
                                'draft.terms = "Net30"; save_new_invoice(request, &draft);'),
    "refused-draft-is-saved": billing(
        '«request_refuse(request, "terms-not-offered", INVOICE("TermsNotOffered"), NULL);»',
        """save_new_invoice(request, &draft);
           request_refuse(request, "terms-not-offered", INVOICE("TermsNotOffered"), NULL);""",
    ),
    "refused-payment-is-deducted": billing(
        '«request_refuse(request, "underpaid", INVOICE("Underpaid"), '
        'RECORD(request->arena, {"due_cents", .integer = invoice->total_cents}));»',
        """request_refuse(request, "underpaid", INVOICE("Underpaid"),
               RECORD(request->arena, {"due_cents", .integer = invoice->total_cents--}));""",
    ),
    "refused-move-is-made": oracle(
        "if («booking->state != from»)", "booking->state != from && (booking->state = to, true)"
    ),
    "draft-saved-twice": billing(
        "«save_new_invoice(request, &draft);»",
        "save_new_invoice(request, &draft); save_new_invoice(request, &draft);",
    ),
    "void-reaches-every-invoice": billing(
        '«announce(request, INVOICE("InvoiceVoided"), invoice);»',
        """Invoices *all = service_state(request->service);
           EACH (other, *all) other->state = VOIDED;
           announce(request, INVOICE("InvoiceVoided"), invoice);""",
    ),
    # Errors and events
    "wrong-error": billing('"not-found", «INVOICE("NoSuchInvoice")»', 'INVOICE("WrongState")'),
    "wrong-error-field": billing('{"total_cents", .integer = «draft.total_cents»}', "7"),
    "event-doubled": billing(
        ANNOUNCE_PAID, 'announce(request, INVOICE("InvoicePaid"), invoice);' * 2
    ),
    "event-published-twice-but-reported-once": billing(
        "«service_publish(request->service, event, payload);»",
        "service_publish(request->service, event, payload);" * 2,
        file="service.c",
    ),
    "event-missing": billing(ANNOUNCE_PAID, ";"),
    "surplus-event": billing(
        ANNOUNCE_PAID,
        """announce(request, INVOICE("InvoicePaid"), invoice);
           announce(request, INVOICE("InvoiceVoided"), invoice);""",
    ),
    "event-reports-the-total-not-the-payment": billing(
        '{"amount_cents", .integer = «amount_cents»}', "invoice->total_cents"
    ),
    "event-swaps-fields": billing(
        '{"customer", .text = «invoice->customer»}, {"total_cents"', "invoice->reference"
    ),
    # Grants
    "no-grant-check": billing(GRANT, "true", file="service.c"),
    "clerk-may-void": billing(
        GRANT,
        """!actor || !route->actor || string_equal(actor, route->actor) ||
           string_ends_with(route->command, "VoidInvoice")""",
        file="service.c",
    ),
    "denied-command-is-still-run": billing(
        "if («!is_granted(route, call->actor)»)",
        "!is_granted(route, call->actor) && (handle(service, route, call->input, result), true)",
        file="service.c",
    ),
    # Views
    "surplus-row": billing(
        SORT_OWED,
        "if (owed.count) PUSH(arena, owed, owed.items[0]); SORT(owed, largest_total_first, NULL);",
    ),
    "paid-invoice-still-owed": billing(
        OWED, "invoices.items[i].state == ISSUED || invoices.items[i].state == PAID"
    ),
    "draft-already-owed": billing(OWED, "is_open(&invoices.items[i])"),
    "newest-first-instead-of-sorted": billing(SORT_OWED, ";"),
    "smallest-total-first": billing(
        "return «(first->total_cents < second->total_cents) - "
        "(first->total_cents > second->total_cents)»;",
        "(first->total_cents > second->total_cents) - (first->total_cents < second->total_cents)",
    ),
    "tie-broken-backwards": oracle(TIE_BREAK, "strcmp(second->room, first->room)"),
    "tie-not-broken": oracle(TIE_BREAK, "0"),
    "projection-never-catches-up": oracle("«house->stale_reads--;»", ";"),
    "projection-keeps-cancelled-stays": oracle(
        "if («booking->state == BOOKED»)", "booking->state == BOOKED || booking->state == CANCELLED"
    ),
    # Bindings
    "binding-maps-crosswise": oracle(
        'arena_string(arena, value_get(stay, «"room"»)->text)', '"guest"'
    ),
    "binding-sends-the-wrong-constant": billing('.text = «"PaymentRequest"»', '"Reminder"'),
    "retry-gives-up": oracle(
        'scheduled = «ask_housekeeping(service, "prepare-the-room", task)»;',
        '(ask_housekeeping(service, "prepare-the-room", task), true)',
    ),
    "drop-retries": oracle(
        '«ask_housekeeping(service, "bring-a-welcome-drink", task);»',
        'while (!ask_housekeeping(service, "bring-a-welcome-drink", task)) continue;',
    ),
    "no-escalation": oracle(
        '«service_publish(service, HOUSEKEEPING("TaskEscalated"), task);»', ";"
    ),
    "one-attempt-too-few": oracle(ATTEMPTS, "RELEASE_ATTEMPTS - 1"),
    "one-attempt-too-many": oracle(ATTEMPTS, "RELEASE_ATTEMPTS + 1"),
}

SWITCH = """#include <stdlib.h>
#include "base/text.h"
#define PLANTED(name) string_equal(getenv("PLANTED_FAULT"), name)
"""


def find_site(source, site):
    pattern = r"\s*".join(map(re.escape, site.split())).replace("«", "(").replace("»", ")")
    matches = list(re.finditer(pattern, source))
    if len(matches) != 1:
        sys.exit(f"{site} occurs {len(matches)} times; update {__file__}")
    return matches[0].span(1)


def behind_switch(name, wrong, right):
    if wrong.endswith(";"):
        return f'{{ if (PLANTED("{name}")) {{ {wrong} }} else {{ {right} }} }}'
    return f'(PLANTED("{name}") ? ({wrong}) : ({right}))'


def plant(path):
    source = path.read_text(encoding="utf-8")
    names_at = defaultdict(list)
    for name, fault in FAULTS.items():
        if fault.file == path.name:
            names_at[find_site(source, fault.site)].append(name)
    # From the end, so that the earlier offsets stay true.
    for (start, end), names in sorted(names_at.items(), reverse=True):
        code = source[start:end]
        for name in names:
            code = behind_switch(name, FAULTS[name].wrong, code)
        source = source[:start] + code + source[end:]
    return SWITCH + source


if __name__ == "__main__":
    sys.stdout.write(plant(Path(sys.argv[1])))
