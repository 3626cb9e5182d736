/* Suites for tests, written inline as YAML, which needs no quotes. */
#pragma once

#include "suite/suite.h"

const Value *value_from_yaml(Arena *arena, const char *yaml);
/* The JSON of a suite whose root holds `members`, such as "scenarios: {}", beside its provenance.
 */
const char *suite_text(Arena *arena, unsigned version, const char *members);
/* The same with the one scenario `a.C/outcome/ok`, which has these steps and `more` members. */
const char *suite_text_of_steps(Arena *arena, unsigned version, const char *steps,
                                const char *more);
/* Fails the running test on a refusal. */
const Suite *suite_from_text(Arena *arena, const char *json);
const char *suite_as_text(Arena *arena, const Suite *suite, unsigned max_version);
