/* No message here quotes an answer, which may hold a secret: only its kind of fault and where. */
#include "target/process_link.h"

#include "base/clock.h"
#include "base/json.h"
#include "suite/members.h"
#include "target/wire.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_STATUS_WAIT_MS = 500,
    CLOSING_GRACE_MS = 5000,
    IDENTITY_LIMIT = 256,
    ERROR_TEXT_LIMIT = 4096,
};

typedef struct Exchange {
    Link *link;
    Arena *arena;
    Question question;
} Exchange;

static ChildResult stop(Link *link, int64_t grace_ms)
{
    Child *child = link->child;
    link->child = NULL;
    link->questions.count = link->answered = 0;
    return child ? child_stop(child, grace_ms) : (ChildResult){0};
}

__attribute__((format(printf, 3, 4))) static TargetReply
fault(const Exchange *exchange, const char *kind, const char *format, ...)
{
    stop(exchange->link, 0);
    exchange->link->has_faulted = true;
    va_list arguments;
    va_start(arguments, format);
    const char *what = arena_vformat(exchange->arena, format, arguments);
    va_end(arguments);
    return (TargetReply){TARGET_FAULT,
                         arena_format(exchange->arena, "%s: request %llu (%s): %s", kind,
                                      (unsigned long long)exchange->question.id,
                                      exchange->question.operation, what),
                         string_equal(kind, "timeout")};
}

static TargetReply stream_fault(const Exchange *exchange, ChildIo io)
{
    if (io == CHILD_IO_TIMEOUT)
        return fault(exchange, "timeout", "no answer within %lld ms",
                     (long long)exchange->question.limit_ms);
    if (io == CHILD_IO_TOO_LONG)
        return fault(exchange, "line-too-long", "the answer is over %zu bytes", WIRE_LINE_LIMIT);
    ChildResult result = stop(exchange->link, EXIT_STATUS_WAIT_MS);
    if (result.end == CHILD_TIMED_OUT)
        return fault(exchange, "closed-stdout", "the adapter closed its end without answering");
    return fault(exchange, "exited", "the adapter ended with %s %d before answering",
                 result.end == CHILD_EXITED ? "status" : "signal", result.status);
}

static TargetReply json_fault(const Exchange *exchange, JsonFault problem)
{
    size_t at = problem.offset;
    switch (problem.kind) {
    case JSON_FAULT_NOT_UTF8:
        return fault(exchange, "not-utf8", "the answer is not UTF-8 at byte %zu", at);
    case JSON_FAULT_NONE:
    case JSON_FAULT_SYNTAX:
        return fault(exchange, "not-json",
                     "the answer is not JSON at byte %zu; an adapter's logs belong on stderr", at);
    case JSON_FAULT_REPEATED_KEY:
        return fault(exchange, "not-an-answer", "the answer repeats a name at byte %zu", at);
    case JSON_FAULT_TOO_DEEP:
        return fault(exchange, "not-an-answer", "the answer nests too deeply at byte %zu", at);
    case JSON_FAULT_NUMBER_RANGE:
        return fault(exchange, "number-out-of-range",
                     "the number at byte %zu cannot be held exactly", at);
    }
    abort();
}

static const char *adapter_text(Arena *arena, const Value *object, const char *key)
{
    const Value *value = value_get(object, key);
    size_t kept = value->length > ERROR_TEXT_LIMIT ? utf8_check(value->text, ERROR_TEXT_LIMIT)
                                                   : value->length;
    /* A backslash is doubled, so that no two texts are shown alike. */
    Text doubled = {.arena = arena};
    for (size_t i = 0; i < kept; i++) {
        if (value->text[i] == '\\')
            text_add_char(&doubled, '\\');
        text_add_char(&doubled, value->text[i]);
    }
    Text text = {.arena = arena};
    text_add_printable_bytes(&text, text_string(&doubled), doubled.length);
    if (kept < value->length)
        text_format(&text, " … (%zu bytes more)", value->length - kept);
    return text_string(&text);
}

static TargetReply read_error(Arena *arena, const Value *error)
{
    const char *kind = text_at(error, "kind");
    if (string_equal(kind, "not_granted"))
        return (TargetReply){.status = TARGET_NOT_GRANTED, .detail = text_at(error, "actor")};
    if (string_equal(kind, "unsupported"))
        return (TargetReply){.status = TARGET_UNSUPPORTED,
                             .detail = adapter_text(arena, error, "why")};
    return (TargetReply){.status = TARGET_UNAVAILABLE,
                         .detail = adapter_text(arena, error, "detail")};
}

static TargetReply misfit_fault(const Exchange *exchange, const char *member)
{
    return fault(exchange, "not-an-answer",
                 "`%s` is missing, has the wrong type or has an unknown member", member);
}

/* Only of a request that was carried out or denied. After any other, the scenario may not have
 * begun, and the adapter may know nothing of its events. */
static TargetReply read_extensions(const Exchange *exchange, const Value *published,
                                   TargetReply reply)
{
    Link *link = exchange->link;
    if (reply.status != TARGET_OK && reply.status != TARGET_NOT_GRANTED)
        return reply;
    link->begins = NULL;
    if (!exchange->question.is_watched)
        return reply;
    const char *misfit = wire_published_misfit(published);
    if (misfit)
        return misfit_fault(exchange, misfit);
    EACH (event, published->list)
        PUSH(exchange->arena, link->published, name_intern((*event)->text));
    return reply;
}

static TargetReply read_answer(const Exchange *exchange, const Value *answer, const Value **ok)
{
    const Value *error = value_get(answer, "target_error");
    const Value *published = exchange->question.is_watched ? value_get(answer, "published") : NULL;
    *ok = value_get(answer, "ok");
    int64_t id = integer_at(answer, "id", -1);
    if (id < 0 || answer->object.count != (published ? 3 : 2) || (!*ok && !error))
        return fault(exchange, "not-an-answer",
                     "an answer has `id`, one of `ok` and `target_error`, and nothing else");
    if ((uint64_t)id != exchange->question.id)
        return fault(exchange, "wrong-id", "the answer is to request %lld", (long long)id);
    const char *misfit =
        error ? wire_error_misfit(error) : wire_answer_misfit(exchange->question.operation, *ok);
    if (misfit)
        return misfit_fault(exchange, misfit);
    TargetReply reply =
        error ? read_error(exchange->arena, error) : (TargetReply){.status = TARGET_OK};
    return read_extensions(exchange, published, reply);
}

static Question new_question(Link *link, const char *operation, int64_t extra_seconds,
                             bool is_watched)
{
    return (Question){operation, link->next_id++,
                      (link->options.timeout_seconds + extra_seconds) * 1000, is_watched};
}

static void add_request(Link *link, Question question, const Value *request, bool is_last)
{
    Text *line = &link->line;
    text_add(line, "{\"id\":");
    text_add_unsigned(line, question.id);
    text_add(line, ",\"op\":\"");
    text_add(line, question.operation);
    text_add(line, "\",\"limit_ms\":");
    text_add_unsigned(line, (uint64_t)question.limit_ms);
    if (link->begins && !link_awaits(link)) {
        text_add(line, ",\"" WIRE_BEGINS "\":");
        json_write_string(line, link->begins, strlen(link->begins));
    }
    if (question.is_watched)
        text_add(line, ",\"" WIRE_WATCH "\":true");
    if (!is_last)
        text_add(line, ",\"" WIRE_MORE "\":true");
    text_add(line, ",\"request\":");
    json_write(line, request, JSON_COMPACT);
    text_add(line, "}\n");
    PUSH(link->arena, link->questions, question);
}

static void flush(Link *link, int64_t limit_ms)
{
    link->deadline = clock_ms() + limit_ms;
    if (link->child)
        link->written =
            child_write(link->child, link->line.bytes, link->line.length, link->deadline);
    link->line.length = 0;
}

void link_send(Link *link, const char *operation, const Value *request, bool is_watched,
               bool is_last)
{
    Question question = new_question(link, operation, 0, is_watched);
    add_request(link, question, request, is_last);
    if (is_last)
        flush(link, question.limit_ms);
}

bool link_awaits(const Link *link)
{
    return link->questions.count;
}

TargetReply link_receive(Link *link, Arena *arena, const Value **ok)
{
    Exchange exchange = {link, arena, link->questions.items[link->answered++]};
    if (link->answered == link->questions.count)
        link->questions.count = link->answered = 0;
    if (!link->child)
        return fault(&exchange, "not-started", "no adapter is running");
    const char *line = NULL;
    size_t length = 0;
    ChildIo io = link->written;
    if (io == CHILD_IO_DONE)
        io = child_read_line(link->child, WIRE_LINE_LIMIT, link->deadline, &line, &length);
    if (io != CHILD_IO_DONE)
        return stream_fault(&exchange, io);
    JsonFault problem;
    const Value *answer = json_parse(arena, line, length, &problem);
    return answer ? read_answer(&exchange, answer, ok) : json_fault(&exchange, problem);
}

TargetReply link_ask(Link *link, Arena *arena, const char *operation, const Value *request,
                     int64_t extra_seconds, const Value **ok)
{
    assert(!link_awaits(link));
    Question question = new_question(link, operation, extra_seconds, link->watches);
    add_request(link, question, request, true);
    flush(link, question.limit_ms);
    return link_receive(link, arena, ok);
}

static bool take_identity(Link *link, Arena *arena, const Value *ok, Failure *failure)
{
    const Value *implementation = value_get(ok, "implementation");
    if (!string_equal(text_at(ok, "speaks"), WIRE_PROTOCOL))
        return fail_with(failure, "the adapter speaks `%s`, and specmut speaks " WIRE_PROTOCOL,
                         adapter_text(arena, ok, "speaks"));
    EACH (member, implementation->object)
        if (member->value->length > IDENTITY_LIMIT)
            return fail_with(failure, "the adapter's %s is over %d bytes", member->name,
                             IDENTITY_LIMIT);
    const char *name = adapter_text(arena, implementation, "name");
    const char *version = adapter_text(arena, implementation, "version");
    if (!link->name) {
        link->name = arena_string(link->arena, name);
        link->version = arena_string(link->arena, version);
    }
    return (string_equal(name, link->name) && string_equal(version, link->version)) ||
           fail_with(failure, "the adapter was `%s %s` and came back as `%s %s`", link->name,
                     link->version, name, version);
}

static bool take_extensions(Link *link, const Value *ok, Failure *failure)
{
    link->accepts_begins = link->accepts_watch = link->accepts_more = link->is_settled = false;
    Values accepted = list_at(ok, "extensions");
    EACH (name, accepted) {
        if (string_equal((*name)->text, WIRE_BEGINS))
            link->accepts_begins = true;
        else if (string_equal((*name)->text, WIRE_WATCH))
            link->accepts_watch = true;
        else if (string_equal((*name)->text, WIRE_MORE))
            link->accepts_more = true;
        else if (string_equal((*name)->text, WIRE_SETTLED))
            link->is_settled = true;
        else
            return fail_with(failure, "the adapter accepts an extension that was not offered");
    }
    return true;
}

static const Value *greeting(const Link *link, Arena *arena)
{
    static const char *const protocols[] = {WIRE_PROTOCOL, NULL};
    static const char *const extensions[] = {WIRE_BEGINS, WIRE_WATCH, WIRE_MORE, WIRE_SETTLED,
                                             NULL};
    Members request = {0};
    members_add(arena, &request, "reads", value_strings(arena, strings_of(protocols)));
    members_add(arena, &request, "suite", link->suite);
    members_add(arena, &request, "extensions", value_strings(arena, strings_of(extensions)));
    members_add(arena, &request, "stdin_inode",
                value_integer(arena, child_input_inode(link->child)));
    return value_object(arena, request);
}

static bool start(Link *link, Arena *arena, Failure *failure)
{
    ChildOptions options = {.argv = link->options.argv, .folder = link->options.folder};
    link->child = child_start(&options, failure);
    if (!link->child)
        return false;
    link->next_id = 0;
    const Value *ok = NULL;
    TargetReply reply = link_ask(link, arena, "handshake", greeting(link, arena), 0, &ok);
    if (reply.status == TARGET_OK)
        return take_identity(link, arena, ok, failure) && take_extensions(link, ok, failure);
    return fail_with(failure, "the handshake with the adapter failed: %s",
                     reply.status == TARGET_NOT_GRANTED ? "it answered not_granted" : reply.detail);
}

TargetReply link_connect(Link *link, Arena *arena)
{
    Failure failure = {.arena = arena};
    link->begins = NULL;
    link->watches = false;
    if (!link->child && !link->lost && !start(link, arena, &failure)) {
        stop(link, 0);
        link->lost =
            arena_format(link->arena, "%s%s", link->name ? "not-started: " : "", failure.message);
    }
    return (TargetReply){.status = link->lost ? TARGET_FAULT : TARGET_OK, .detail = link->lost};
}

void link_close(Link *link)
{
    stop(link, CLOSING_GRACE_MS);
}
