/* Times as replies and tables give them. */
#pragma once
#include <stdint.h>

typedef struct {
    char text[32];
} TimeText;

/* Milliseconds since 1970 in ISO 8601 and UTC, or "" for 0. */
TimeText time_text(int64_t ms);
