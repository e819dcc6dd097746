/* A question that can be put to a participant. */
#pragma once
#include "base/judgments.h"
#include "base/rng.h"

/* A pair has the head NO_ITEM. In an odd-one-out question the three places are alike. */
typedef struct {
    uint32_t head, left, right;
} Query;

/* How many answers it has. */
static inline size_t query_options(JudgmentKind kind) {
    return kind == KIND_ODD_ONE_OUT ? 3 : 2;
}

/* The accuracy of guessing. */
static inline double kind_chance(JudgmentKind kind) {
    return 1.0 / (double)query_options(kind);
}

/* A caller's verdict on a question. It must be the same for every order of the options. */
typedef struct {
    bool (*holds)(void *user, Query query); /* NULL holds for none */
    void *user;
} QueryTest;

static inline bool query_test(QueryTest test, Query query) {
    return test.holds && test.holds(test.user, query);
}

/* The same for every order of the options. */
static inline Query query_sorted(JudgmentKind kind, Query query) {
    const uint32_t low = MIN(query.left, query.right), high = MAX(query.left, query.right);
    if (kind != KIND_ODD_ONE_OUT)
        return (Query){query.head, low, high};
    return (Query){MIN(query.head, low), CLAMP(query.head, low, high), MAX(query.head, high)};
}

/* The same for every order of the options, and practically never for two questions. */
static inline uint64_t query_key(JudgmentKind kind, Query query) {
    const Query sorted = query_sorted(kind, query);
    return rng_mix(rng_mix((uint64_t)sorted.left << 32 | sorted.right) + sorted.head);
}

/* Of the question that the row answers. */
static inline uint64_t judgment_key(const Judgments *judgments, const Judgment *row) {
    return query_key(judgment_kind(judgments, row), (Query){row->head, row->winner, row->loser});
}

/* Uniform over the questions about items 0 .. items - 1, of which there must be enough for one. */
static inline Query query_random(JudgmentKind kind, size_t items, Rng *rng) {
    const uint32_t left = (uint32_t)rng_below(rng, items);
    uint32_t right = (uint32_t)rng_below(rng, items - 1);
    right += right >= left;
    if (kind == KIND_PAIR)
        return (Query){NO_ITEM, left, right};
    uint32_t head = (uint32_t)rng_below(rng, items - 2);
    head += head >= MIN(left, right);
    head += head >= MAX(left, right);
    return (Query){head, left, right};
}
