/* The questions that are most worth asking next. A pool never changes, so any thread may draw from it. */
#pragma once
#include "base/query.h"

/* The share of a sampler's train trials that stay random once there is a pool. */
#define POOL_RANDOM_SHARE 0.03

typedef struct {
    Query query;
    float score; /* higher is better; comparable only within one pool */
} PoolEntry;

typedef struct {
    JudgmentKind kind;
    size_t answers; /* that it was made from */
    size_t count;   /* may be 0 */
    PoolEntry entries[];
} Pool;

/* Room for `count` entries, with one reference. */
Pool *pool_new(JudgmentKind kind, size_t answers, size_t count);
/* Both are thread-safe; the second takes NULL. */
Pool *pool_acquire(Pool *pool);
void pool_release(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_release)

/* Whether a successor should be made, now that there are so many train answers. */
bool pool_is_due(const Pool *pool, size_t answers);
/* Whether it has been overtaken so far that random questions should be asked instead. */
bool pool_is_stale(const Pool *pool, size_t answers);

/* Draws one question for one person, with its options in random order. It passes over those that `had` holds
 * for, which must include all that the person has been given, and avoids the items of the `recent` ones
 * (their last few). Returns false if this trial is to be random instead: for POOL_RANDOM_SHARE of the calls,
 * if `pool` is NULL, and if a few dozen tries find nothing new. Allocates nothing. */
bool pool_draw(const Pool *pool, Rng *rng, QueryTest had, const Query *recent, size_t recent_count,
               Query *query);
