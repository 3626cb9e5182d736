/* The members of the objects that suites and the adapter protocol are made of. */
#pragma once

#include "base/members.h"

/* The member if it has that kind; else NULL, false, `otherwise` or an empty list. */
const char *text_at(const Value *object, const char *key);
int64_t integer_at(const Value *object, const char *key, int64_t otherwise);
bool flag_at(const Value *object, const char *key);
Values list_at(const Value *object, const char *key);

const Value *text_or_null(Arena *arena, const char *text);
