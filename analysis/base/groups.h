/* Which things are connected to each other, by union-find with path halving. */
#pragma once
#include <glib.h>
#include <stdint.h>

/* The parents of `count` things, each on its own (g_free). */
uint32_t *groups_new(size_t count);

static inline uint32_t groups_root(uint32_t *parent, uint32_t thing) {
    while (parent[thing] != thing)
        thing = parent[thing] = parent[parent[thing]];
    return thing;
}

static inline void groups_join(uint32_t *parent, uint32_t a, uint32_t b) {
    a = groups_root(parent, a);
    b = groups_root(parent, b);
    parent[MAX(a, b)] = MIN(a, b);
}

/* Each thing's group, numbered from 0: the largest first, and equal ones by their first things (g_free). */
uint32_t *groups_number(uint32_t *parent, size_t count);
