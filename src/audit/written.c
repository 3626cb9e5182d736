#include "audit/written.h"

#include "base/sha256.h"
#include "model/print.h"

WrittenSuite suite_write_for(Arena *arena, Suite *suite, const Model *model, unsigned max_version)
{
    WrittenSuite written = {{.arena = arena}, {.arena = arena}};
    model_write(&written.model, model);
    Sha256 digest = sha256_of(written.model.bytes, written.model.length);
    text_add_char(&written.model, '\n');
    /* The canonical model holds no prose, so it is the contract too. */
    suite->spec_digest = suite->contract_digest = arena_string(arena, digest.hex);
    suite_write(&written.suite, suite, max_version);
    return written;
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
