/* Triplet judgments laid out for fitting: repeats merged, and only the items that occur. */
#pragma once
#include "base/query.h"

/* The members are point numbers, not item numbers. */
typedef struct {
    uint32_t head, winner, loser;
} Triplet;

/* Points are numbered in bytewise order of item name, and rows are sorted by head and then by the pair of
 * options. So a triplet's mirror image lies next to it, and the same judgments in any order give the same
 * set. A copy of this struct with other `weights` and `total` is a fold or a resample of it. */
typedef struct {
    Triplet *rows;
    float *weights; /* how many judgments each row stands for */
    size_t count;
    double total;      /* of the weights */
    uint32_t *item_of; /* for each point */
    size_t points;
    size_t items;      /* of the judgments, whether they occur or not */
    JudgmentKind kind; /* KIND_TRIPLET, or KIND_ODD_ONE_OUT, whose rows have head < winner */
    bool adaptive;     /* some of the questions were chosen adaptively */
} Triplets;

/* Both are the same for every answer to one question. */
static inline Query triplet_question(JudgmentKind kind, Triplet row) {
    return query_sorted(kind, (Query){row.head, row.winner, row.loser});
}

static inline uint64_t triplet_key(JudgmentKind kind, Triplet row) {
    return query_key(kind, (Query){row.head, row.winner, row.loser});
}

/* The rows that the filter takes, of the kind of the first; pairs are passed over. Takes linear time. */
Triplets *triplets_collect(const Judgments *judgments, RowFilter filter);
void triplets_free(Triplets *triplets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Triplets, triplets_free)

#define NO_ROW UINT32_MAX

/* For each of the judgments' rows, the row of `triplets` that holds it, or NO_ROW if there is none or the
 * filter does not take it (g_free). */
uint32_t *triplets_row_map(const Triplets *triplets, const Judgments *judgments, RowFilter filter);
