/* RFC 3339 instants and ISO 8601 durations, as exact seconds. */
#pragma once

#include "base/number.h"

/* Seconds since the epoch, with any fraction. */
bool instant_parse(const char *text, size_t length, Number *seconds);
/* In UTC with `Z`. False, adding nothing, outside the years 0000 to 9999. */
bool instant_print(Text *text, Number seconds);
/* Weeks, days, hours, minutes and seconds. Years and months have no fixed length: false. */
bool duration_parse(const char *text, size_t length, Number *seconds);
/* `PT<n>S`. */
void duration_print(Text *text, Number seconds);
