#include "audit/written.h"

#include "base/sha256.h"
#include "model/print.h"

Text suite_bind_model(Arena *arena, Suite *suite, const Model *model)
{
    Text text = {.arena = arena};
    model_write(&text, model);
    Sha256 digest = sha256_of(text.bytes, text.length);
    text_add_char(&text, '\n');
    /* The canonical model holds no prose, so it is the contract too. */
    suite->spec_digest = suite->contract_digest = arena_string(arena, digest.hex);
    return text;
}

Suite suite_with_authored(Arena *arena, const Suite *suite, Scenarios authored)
{
    if (!authored.count)
        return *suite;
    Suite joined = suite_with_delta(arena, suite, &(SuiteDelta){.changed = authored});
    joined.spec_digest = suite->spec_digest;
    joined.contract_digest = suite->contract_digest;
    joined.digest = NULL;
    joined.coverage = NULL;
    return joined;
}
