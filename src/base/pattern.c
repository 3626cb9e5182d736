#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { STEPS_PER_START = 100000, STEPS_PER_SEARCH = 20000000, HEAP_LIMIT_KIB = 8 << 10 };

struct Pattern {
    const pcre2_code *code;
};

static void *take_from_arena(size_t size, void *arena)
{
    return arena_reserve(arena, size);
}

static void leave_to_arena(void *memory, void *arena)
{
    (void)memory, (void)arena;
}

const Pattern *pattern_compile(Arena *arena, const char *expression, Failure *failure)
{
    pcre2_general_context *memory =
        pcre2_general_context_create(take_from_arena, leave_to_arena, arena);
    int error;
    PCRE2_SIZE offset;
    Pattern pattern = {pcre2_compile((PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED,
                                     PCRE2_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_NEVER_BACKSLASH_C,
                                     &error, &offset, pcre2_compile_context_create(memory))};
    if (pattern.code)
        return CLONE(arena, Pattern, &pattern);
    PCRE2_UCHAR reason[256];
    pcre2_get_error_message(error, reason, sizeof reason);
    fail_with(failure, "`%s` is not a valid regular expression: %s at offset %zu", expression,
              (const char *)reason, (size_t)offset);
    return NULL;
}

PatternMatch pattern_search(const Pattern *pattern, const char *subject)
{
    /* The library's limit starts again at each position, so a long subject gets less for each. */
    size_t length = strlen(subject);
    size_t steps = STEPS_PER_SEARCH / (length + 1);
    pcre2_match_context *limits = allocated(pcre2_match_context_create(NULL));
    pcre2_set_match_limit(limits, steps < STEPS_PER_START ? (uint32_t)steps : STEPS_PER_START);
    pcre2_set_heap_limit(limits, HEAP_LIMIT_KIB);
    pcre2_match_data *match = allocated(pcre2_match_data_create(1, NULL));
    int result = pcre2_match(pattern->code, (PCRE2_SPTR)subject, length, 0, 0, match, limits);
    pcre2_match_data_free(match);
    pcre2_match_context_free(limits);
    return result >= 0 ? PATTERN_YES : result == PCRE2_ERROR_NOMATCH ? PATTERN_NO : PATTERN_GAVE_UP;
}
