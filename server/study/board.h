/* Where the worker posts the adaptive sampler's pools, and requests draw from them. Nothing here is stored:
 * until a pool is posted, as after a restart, trials stay random. */
#pragma once
#include "base/query.h"

#include <stdatomic.h>

typedef struct Board Board;

/* Each of these has a pool of its own. */
typedef struct {
    int64_t cohort, task;
    const char *condition;
} BoardKey;

Board *board_new(void);
void board_free(Board *board);

/* As pool_draw, from any thread. It also returns false if there is no pool, and if so many questions have
 * been asked for since the worker last came by that the pool is stale. */
bool board_draw(Board *board, BoardKey key, Rng *rng, QueryTest had, const Query *recent, size_t recent_count,
                Query *query);

/* About how many train answers there are, with those that have been asked for; 0 before the worker's first
 * visit. From any thread. */
size_t board_answers(Board *board, BoardKey key);

/* The rest is for one thread, the worker. */

/* Posts a new pool if one is due. If that fails there is none, until the next call. The arguments are as in
 * AdaptiveInput. */
void board_refresh(Board *board, BoardKey key, const Judgments *judgments, int question,
                   const bool *withdrawn, QueryTest reserved, const atomic_bool *stop);

/* Takes down the cohort's pools, and forgets what they were made from. */
void board_clear(Board *board, int64_t cohort);
