/* Options that take several values, with commas between them. None may be given twice. */
#pragma once
#include "base/error.h"

#define MAX_LIST_VALUES 128

/* In the order typed, and without spaces around them (g_strfreev). */
char **list_of_words(const char *option, const char *typed, GError **error);

/* Of doubles from min to max, in ascending order. `whole` numbers may have ranges, as in 1-4,8. */
GArray *list_of_numbers(const char *option, const char *typed, double min, double max, bool whole,
                        GError **error);
