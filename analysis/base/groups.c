#include "base/groups.h"

#include <stdlib.h>

uint32_t *groups_new(size_t count) {
    uint32_t *parent = g_new(uint32_t, count);
    for (uint32_t thing = 0; thing < count; thing++)
        parent[thing] = thing;
    return parent;
}

static int largest_first(const void *left, const void *right, void *context) {
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right, *sizes = context;
    if (sizes[a] != sizes[b])
        return sizes[a] > sizes[b] ? -1 : 1;
    return a < b ? -1 : a > b;
}

uint32_t *groups_number(uint32_t *parent, size_t count) {
    g_autofree uint32_t *sizes = g_new0(uint32_t, count + 1), *roots = g_new0(uint32_t, count + 1);
    size_t groups = 0;
    for (uint32_t thing = 0; thing < count; thing++)
        if (!sizes[groups_root(parent, thing)]++)
            roots[groups++] = thing; /* a root is its group's first */
    qsort_r(roots, groups, sizeof *roots, largest_first, sizes);
    uint32_t *group = g_new0(uint32_t, count + 1);
    for (uint32_t number = 0; number < groups; number++)
        group[roots[number]] = number;
    for (uint32_t thing = 0; thing < count; thing++)
        group[thing] = group[groups_root(parent, thing)];
    return group;
}
