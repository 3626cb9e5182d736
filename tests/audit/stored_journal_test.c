/* The lines of a journal that tests/stored/write.sh kept. */
#include "support/unit.h"

#include "audit/journal.h"
#include "base/file.h"

/* A journal's name holds the release, so the stored lines go into one that this release named. */
static Journal *open_with_lines(Arena *arena, const char *lines)
{
    Failure failure = {.arena = arena};
    const char *folder = unit_folder(arena);
    Strings names = {0};
    journal_close(journal_open(arena, folder, (Strings){0}, &failure));
    assert_true(folder_list(arena, folder, &names, &failure));
    unit_file(arena, folder, names.items[0], lines);
    return journal_open(arena, folder, (Strings){0}, &failure);
}

static void each_stored_result_is_recalled(void **state)
{
    static const char MEMBER[] = "\"scenario\":\"";
    const char *lines = file_read(*state, "tests/stored/0.1.0/journal.jsonl", SOURCE_FILE_LIMIT,
                                  NULL, &(Failure){.arena = *state});
    assert_non_null(lines);
    Journal *journal = open_with_lines(*state, lines);
    StatusCounts counts = {0};
    for (const char *at = strstr(lines, MEMBER); at; at = strstr(at + 1, MEMBER)) {
        Sha256 key = {0};
        memcpy(key.hex, at + strlen(MEMBER), sizeof key.hex - 1);
        Observation observation;
        assert_true(journal_recall(journal, key, PREDICTS_FAILURE, &observation));
        counts.of[observation.status]++;
    }
    journal_close(journal);
    assert_int_equal(counts.of[STATUS_PASSED], 2);
    assert_int_equal(counts.of[STATUS_FAILED], 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(each_stored_result_is_recalled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
