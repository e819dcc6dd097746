/* Comparisons for qsort and GLib's sorts. */
#pragma once
#include "base/names.h"

#include <stdlib.h>

static inline int doubles_ascending(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static inline int texts_ascending(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Of numbers in the list `names`, bytewise. */
static inline int numbers_by_name(const void *a, const void *b, void *names) {
    return strcmp(names_get(names, *(const uint32_t *)a), names_get(names, *(const uint32_t *)b));
}

/* Sorts the values, of which there must be some. */
static inline double doubles_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, doubles_ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
