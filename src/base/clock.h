/* Real time, for limits and progress. No verdict comes from it. */
#pragma once

#include <stdint.h>

int64_t clock_ms(void); /* monotonic */
int64_t clock_epoch_ms(void);
void clock_sleep_ms(int64_t milliseconds);
