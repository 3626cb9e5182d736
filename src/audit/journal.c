#include "audit/journal.h"

#include "base/file.h"
#include "base/members.h"
#include "base/version.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct Journal {
    int descriptor;
    Map observations; /* by key */
};

static const FailingStep *read_step(Arena *arena, Document line)
{
    if (!document_value(line, "step", OPTIONAL))
        return NULL;
    FailingStep step = {.step = (uint32_t)document_unsigned(line, "step", REQUIRED),
                        .message = document_text(line, "message", OPTIONAL),
                        .expected = document_text(line, "expected", OPTIONAL),
                        .actual = document_text(line, "actual", OPTIONAL)};
    return CLONE(arena, FailingStep, &step);
}

/* A line that was cut short is passed over, and its scenario is asked again. */
static void read_line(Arena *arena, Journal *journal, const char *text)
{
    const Value *root = json_parse(arena, text, strlen(text), &(JsonFault){0});
    if (!root)
        return;
    Document line = document_open(root, "journal", NULL, &(Failure){.arena = arena});
    const char *key = document_text(line, "scenario", REQUIRED);
    Observation observation = {.step = read_step(arena, line)};
    if (status_parse(document_text(line, "status", REQUIRED), &observation.status) &&
        document_ok(line))
        map_put_string(arena, &journal->observations, key, CLONE(arena, Observation, &observation));
}

Journal *journal_open(Arena *arena, const char *folder, Strings identity, Failure *failure)
{
    const char *whose = arena_format(arena, SPECMUT_VERSION " %s",
                                     json_compact(arena, value_strings(arena, identity)));
    const char *path =
        arena_format(arena, "%s/%s.jsonl", folder, sha256_of(whose, strlen(whose)).hex);
    size_t length = 0;
    const char *text = file_kind(path) == FILE_MISSING
                           ? ""
                           : file_read(arena, path, DOCUMENT_FILE_LIMIT, &length, failure);
    if (!text || !folder_create(folder, failure))
        return NULL;
    Journal *journal = NEW(arena, Journal);
    journal->descriptor = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (journal->descriptor < 0) {
        fail_with(failure, "cannot write %s: %s", path, strerror(errno));
        return NULL;
    }
    for (size_t start = 0; start < length;) {
        size_t width = strcspn(text + start, "\n");
        read_line(arena, journal, arena_substring(arena, text + start, width));
        start += width + 1;
    }
    return journal;
}

Sha256 journal_key(const Suite *suite, const Scenario *scenario)
{
    Arena scratch = {0};
    Scenario nameless = {.id = "scenario",
                         .purpose = "content",
                         .steps = scenario->steps,
                         .one_time_response = scenario->one_time_response,
                         .one_time_catalog = scenario->one_time_catalog};
    Suite lone = {.events = suite->events, .one_time_response = suite->one_time_response};
    PUSH(&scratch, lone.scenarios, &nameless);
    Text text = {.arena = &scratch};
    suite_write(&text, &lone, 0);
    Sha256 key = sha256_of(text.bytes, text.length);
    arena_free(&scratch);
    return key;
}

static bool is_settled(Observation observation, Prediction prediction)
{
    return !observation.crashed && !observation.timed_out && observation.status != STATUS_ERROR &&
           (observation.status != STATUS_FAILED || prediction == PREDICTS_FAILURE);
}

bool journal_recall(const Journal *journal, Sha256 key, Prediction prediction,
                    Observation *observation)
{
    const Observation *kept = map_get_string(&journal->observations, key.hex);
    if (!kept || !is_settled(*kept, prediction))
        return false;
    *observation = *kept;
    return true;
}

void journal_record(const Journal *journal, Sha256 key, Prediction prediction,
                    Observation observation)
{
    if (!is_settled(observation, prediction))
        return;
    Arena scratch = {0};
    Members members = {0};
    members_add_text(&scratch, &members, "scenario", key.hex);
    members_add_text(&scratch, &members, "status", status_name(observation.status));
    if (observation.step) {
        members_add_count(&scratch, &members, "step", observation.step->step);
        members_add_text(&scratch, &members, "message", observation.step->message);
        members_add_text(&scratch, &members, "expected", observation.step->expected);
        members_add_text(&scratch, &members, "actual", observation.step->actual);
    }
    /* The line break comes first, to end any line that was cut short. A write that fails costs
     * only the asking again. */
    const char *line =
        arena_format(&scratch, "\n%s", json_compact(&scratch, value_object(&scratch, members)));
    ssize_t written = write(journal->descriptor, line, strlen(line));
    (void)written;
    arena_free(&scratch);
}

void journal_close(Journal *journal)
{
    close(journal->descriptor);
}
