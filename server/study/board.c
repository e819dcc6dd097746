#include "study/board.h"

#include "sample/adaptive.h"

#include <pthread.h>

typedef struct {
    BoardKey key; /* its condition is interned */
    Adaptive *adaptive;
    /* Guarded by the mutex: */
    Pool *pool;
    size_t answers; /* train answers when the worker last came by, and one for each draw since */
} Posting;

struct Board {
    pthread_mutex_t mutex;
    GHashTable *postings; /* only the worker changes it, under the mutex */
};

static guint hash_key(const void *pointer) {
    const BoardKey *key = pointer;
    return (guint)rng_mix(rng_mix(key->cohort) + key->task) ^ g_str_hash(key->condition);
}

static gboolean same_key(const void *first, const void *second) {
    const BoardKey *a = first, *b = second;
    return a->cohort == b->cohort && a->task == b->task && g_str_equal(a->condition, b->condition);
}

static void free_posting(void *data) {
    Posting *posting = data;
    adaptive_free(posting->adaptive);
    pool_release(posting->pool);
    g_free(posting);
}

Board *board_new(void) {
    Board *board = g_new(Board, 1);
    *board =
        (Board){PTHREAD_MUTEX_INITIALIZER, g_hash_table_new_full(hash_key, same_key, NULL, free_posting)};
    return board;
}

void board_free(Board *board) {
    g_hash_table_unref(board->postings);
    g_free(board);
}

bool board_draw(Board *board, BoardKey key, Rng *rng, QueryTest had, const Query *recent, size_t recent_count,
                Query *query) {
    pthread_mutex_lock(&board->mutex);
    Posting *posting = g_hash_table_lookup(board->postings, &key);
    g_autoptr(Pool) pool = NULL;
    if (posting && posting->pool && !pool_is_stale(posting->pool, ++posting->answers))
        pool = pool_acquire(posting->pool);
    pthread_mutex_unlock(&board->mutex);
    return pool_draw(pool, rng, had, recent, recent_count, query);
}

size_t board_answers(Board *board, BoardKey key) {
    pthread_mutex_lock(&board->mutex);
    const Posting *posting = g_hash_table_lookup(board->postings, &key);
    const size_t answers = posting ? posting->answers : 0;
    pthread_mutex_unlock(&board->mutex);
    return answers;
}

static Posting *posting_for(Board *board, BoardKey key, JudgmentKind kind) {
    Posting *posting = g_hash_table_lookup(board->postings, &key);
    if (posting)
        return posting;
    posting = g_new(Posting, 1);
    *posting = (Posting){{key.cohort, key.task, g_intern_string(key.condition)},
                         .adaptive = adaptive_new(kind, 0, hash_key(&key))};
    pthread_mutex_lock(&board->mutex);
    g_hash_table_insert(board->postings, &posting->key, posting);
    pthread_mutex_unlock(&board->mutex);
    return posting;
}

void board_refresh(Board *board, BoardKey key, const Judgments *judgments, int question,
                   const bool *withdrawn, QueryTest reserved, const atomic_bool *stop) {
    Posting *posting = posting_for(board, key, judgments->questions[question].kind);
    const size_t answers = judgments_count(judgments, (RowFilter){question, ROLE_BIT(ROLE_TRAIN)});
    pthread_mutex_lock(&board->mutex);
    posting->answers = answers;
    pthread_mutex_unlock(&board->mutex);
    if (posting->pool && !pool_is_due(posting->pool, answers))
        return;

    Pool *pool = adaptive_step(posting->adaptive,
                               &(AdaptiveInput){judgments, question, withdrawn, reserved, stop}, NULL);
    pthread_mutex_lock(&board->mutex);
    Pool *replaced = posting->pool;
    posting->pool = pool;
    pthread_mutex_unlock(&board->mutex);
    pool_release(replaced);
}

static gboolean is_of_cohort(void *key, G_GNUC_UNUSED void *posting, void *cohort) {
    return ((BoardKey *)key)->cohort == *(int64_t *)cohort;
}

void board_clear(Board *board, int64_t cohort) {
    pthread_mutex_lock(&board->mutex);
    g_hash_table_foreach_remove(board->postings, is_of_cohort, &cohort);
    pthread_mutex_unlock(&board->mutex);
}
