/* One pass over a JSON text before cJSON sees it. It refuses what cJSON would let through, and
 * takes out what cJSON would damage: numbers and NULs. It copies nothing, so that a fault at the
 * end of a very large text is refused at once. */
#pragma once

#include "base/json.h"

enum { JSON_UNICODE_ESCAPE_LENGTH = 6 };

typedef struct JsonNumber {
    uint32_t offset;
    uint32_t length;
    const Value *value;
} JsonNumber;

/* Each list is in document order, as cJSON's nodes are. */
typedef struct JsonScan {
    LIST(JsonNumber) numbers;
    Names keys;
    Indexes nuls; /* the offset of each `\u0000` */
} JsonScan;

/* The values go in `arena`, and the lists in `scratch`. False on a fault. */
bool json_scan(Arena *arena, Arena *scratch, const char *text, size_t length, JsonScan *scan,
               JsonFault *fault);
/* The text of a string that the scan has passed, quotes included; NULL if it has a lone surrogate.
 */
const char *json_unquote(Arena *arena, const char *quoted, size_t length);
