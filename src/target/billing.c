/* examples/billing, written by hand. It never reads the specification, so a suite that passes here
 * and on the interpreter has met two independent readings of it. */
#include "target/service.h"

#define INVOICE(name) "billing.invoice." name
#define EMAIL(name) "billing.email." name

enum { LEAST_CENTS_FOR_NET60 = 100000 };

typedef enum InvoiceState { DRAFT, ISSUED, PAID, VOIDED } InvoiceState;

static const char *const state_names[] = {"Draft", "Issued", "Paid", "Voided"};

typedef struct Invoice {
    const char *id;
    const char *customer;
    const char *reference;
    const char *description;
    int64_t total_cents;
    const char *terms;
    InvoiceState state;
} Invoice;

typedef LIST(Invoice) Invoices;

static bool is_open(const Invoice *invoice)
{
    return invoice->state == DRAFT || invoice->state == ISSUED;
}

/* Refuses the request if it names no invoice. */
static Invoice *addressed_invoice(Request *request)
{
    Invoices *invoices = service_state(request->service);
    const char *id = request_text(request, "invoice_id");
    EACH (invoice, *invoices)
        if (string_equal(invoice->id, id))
            return invoice;
    request_refuse(request, "not-found", INVOICE("NoSuchInvoice"), NULL);
    return NULL;
}

static void refuse_wrong_state(Request *request)
{
    request_refuse(request, "wrong-state", INVOICE("WrongState"), NULL);
}

static void announce(Request *request, const char *event, const Invoice *invoice)
{
    request_emit(request, event, RECORD(request->arena, {"invoice_id", .text = invoice->id}));
}

static void save_new_invoice(Request *request, Invoice *invoice)
{
    Invoices *invoices = service_state(request->service);
    invoice->id = service_new_uuid(request->service);
    PUSH(request->arena, *invoices, *invoice);
}

static void draft_invoice(Request *request)
{
    Invoice draft = {
        .customer = request_text(request, "customer"),
        .reference = request_text(request, "reference"),
        .description = request_text(request, "description"),
        .total_cents = request_integer(request, "total_cents"),
        .terms = request_text(request, "terms"),
        .state = DRAFT,
    };
    if (draft.total_cents <= 0) {
        request_refuse(request, "invalid-total", INVOICE("InvalidTotal"),
                       RECORD(request->arena, {"total_cents", .integer = draft.total_cents}));
        return;
    }
    if (string_equal(draft.terms, "Net60") && draft.total_cents < LEAST_CENTS_FOR_NET60) {
        request_refuse(request, "terms-not-offered", INVOICE("TermsNotOffered"), NULL);
        return;
    }
    save_new_invoice(request, &draft);
    announce(request, INVOICE("InvoiceDrafted"), &draft);
    request_accept(request, "drafted");
}

static void amend_invoice(Request *request)
{
    Invoice *invoice = addressed_invoice(request);
    if (!invoice)
        return;
    if (!is_open(invoice)) {
        refuse_wrong_state(request);
        return;
    }
    invoice->reference = request_text(request, "reference");
    invoice->description = request_text(request, "description");
    invoice->state = DRAFT;
    announce(request, INVOICE("InvoiceAmended"), invoice);
    request_accept(request, "amended");
}

static void issue_invoice(Request *request)
{
    Invoice *invoice = addressed_invoice(request);
    if (!invoice)
        return;
    if (invoice->state != DRAFT) {
        refuse_wrong_state(request);
        return;
    }
    invoice->state = ISSUED;
    announce(request, INVOICE("InvoiceIssued"), invoice);
    request_emit(request, INVOICE("PaymentRequested"),
                 RECORD(request->arena, {"invoice_id", .text = invoice->id},
                        {"customer", .text = invoice->customer},
                        {"total_cents", .integer = invoice->total_cents}));
    request_accept(request, "issued");
}

static void pay_invoice(Request *request)
{
    Invoice *invoice = addressed_invoice(request);
    if (!invoice)
        return;
    int64_t amount_cents = request_integer(request, "amount_cents");
    if (amount_cents < invoice->total_cents) {
        request_refuse(request, "underpaid", INVOICE("Underpaid"),
                       RECORD(request->arena, {"due_cents", .integer = invoice->total_cents}));
        return;
    }
    if (invoice->state != ISSUED) {
        refuse_wrong_state(request);
        return;
    }
    invoice->state = PAID;
    request_emit(request, INVOICE("PaymentReceived"),
                 RECORD(request->arena, {"invoice_id", .text = invoice->id},
                        {"amount_cents", .integer = amount_cents}));
    announce(request, INVOICE("InvoicePaid"), invoice);
    request_accept(request, "paid");
}

static void void_invoice(Request *request)
{
    Invoice *invoice = addressed_invoice(request);
    if (!invoice)
        return;
    if (!is_open(invoice)) {
        refuse_wrong_state(request);
        return;
    }
    invoice->state = VOIDED;
    announce(request, INVOICE("InvoiceVoided"), invoice);
    request_accept(request, "voided");
}

static void send_email(Request *request)
{
    if (request_provider_fails(request)) {
        request_refuse(request, "bounced", EMAIL("Bounced"), NULL);
        return;
    }
    request_emit(request, EMAIL("EmailSent"),
                 RECORD(request->arena, {"recipient", .text = request_text(request, "recipient")},
                        {"template", .text = request_text(request, "template")}));
    request_accept(request, "sent");
}

static void email_the_payment_request(Service *service, Occurrence occurrence)
{
    if (!string_equal(occurrence.event, INVOICE("PaymentRequested")))
        return;
    const char *customer = value_get(occurrence.payload, "customer")->text;
    const Value *message = RECORD(service_arena(service), {"recipient", .text = customer},
                                  {"template", .text = "PaymentRequest"});
    if (!service_invoke(service, "email-the-payment-request", EMAIL("SendEmail"), message))
        service_publish(service, EMAIL("EmailUndelivered"), message);
}

static Values all_invoices(Arena *arena, Invoices invoices)
{
    Values rows = {0};
    EACH (invoice, invoices)
        PUSH(arena, rows,
             RECORD(arena, {"invoice_id", .text = invoice->id},
                    {"customer", .text = invoice->customer},
                    {"reference", .text = invoice->reference},
                    {"description", .text = invoice->description},
                    {"total_cents", .integer = invoice->total_cents},
                    {"terms", .text = invoice->terms},
                    {"state", .text = state_names[invoice->state]}));
    return rows;
}

static int largest_total_first(const void *left, const void *right, void *context)
{
    (void)context;
    const Invoice *first = left;
    const Invoice *second = right;
    return (first->total_cents < second->total_cents) - (first->total_cents > second->total_cents);
}

static Values receivables(Arena *arena, Invoices invoices)
{
    /* Newest first among equal totals: the specification leaves ties open. */
    Invoices owed = {0};
    for (uint32_t i = invoices.count; i-- > 0;)
        if (invoices.items[i].state == ISSUED)
            PUSH(arena, owed, invoices.items[i]);
    SORT(owed, largest_total_first, NULL);

    Values rows = {0};
    EACH (debt, owed)
        PUSH(arena, rows,
             RECORD(arena, {"invoice_id", .text = debt->id}, {"customer", .text = debt->customer},
                    {"total_cents", .integer = debt->total_cents}));
    return rows;
}

static bool read_view(Service *service, const ViewCall *call, Values *rows)
{
    const Invoices *invoices = service_state(service);
    if (string_equal(call->view, INVOICE("Invoices")))
        *rows = all_invoices(service_arena(service), *invoices);
    else if (string_equal(call->view, INVOICE("Receivables")))
        *rows = receivables(service_arena(service), *invoices);
    else
        return false;
    return true;
}

Target *billing_open(Arena *arena)
{
    static const Route routes[] = {
        {INVOICE("DraftInvoice"), draft_invoice, INVOICE("Clerk"),
         .texts = {"customer", "reference", "description", "terms"}, .integers = {"total_cents"}},
        {INVOICE("AmendInvoice"), amend_invoice, INVOICE("Clerk"),
         .texts = {"invoice_id", "reference", "description"}},
        {INVOICE("IssueInvoice"), issue_invoice, INVOICE("Clerk"), .texts = {"invoice_id"}},
        {INVOICE("PayInvoice"), pay_invoice, INVOICE("Accountant"), .texts = {"invoice_id"},
         .integers = {"amount_cents"}},
        {INVOICE("VoidInvoice"), void_invoice, INVOICE("Accountant"), .texts = {"invoice_id"}},
        {EMAIL("SendEmail"), send_email, .texts = {"recipient", "template"},
         .external_outcome = "bounced"},
    };
    static const ServiceDefinition definition = {
        .name = "billing",
        .routes = routes,
        .route_count = COUNT_OF(routes),
        .state_size = sizeof(Invoices),
        .settles_after = 1,
        .react = email_the_payment_request,
        .read_view = read_view,
    };
    return service_open(arena, &definition);
}
