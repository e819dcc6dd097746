#include "base/pieces.h"

#include <omp.h>
#include <stdatomic.h>

#define LEFT_TO_OTHERS (g_quark_from_static_string("tercet-left-to-others"))

bool tape_has_more(const Tape *tape) {
    return tape && tape->at < tape->bytes->len;
}

void tape_carry(Tape *tape, void *data, size_t size) {
    if (size <= tape->bytes->len - tape->at)
        memcpy(data, tape->bytes->str + tape->at, size);
    else
        g_string_append_len(tape->bytes, data, (gssize)size);
    tape->at += size;
}

void tape_carry_numbers(Tape *tape, double **numbers, size_t count) {
    *numbers = *numbers ? *numbers : g_new0(double, count);
    tape_carry(tape, *numbers, count * sizeof **numbers);
}

void tape_carry_matrix(Tape *tape, Matrix **matrix, size_t rows, size_t cols) {
    *matrix = *matrix ? *matrix : matrix_new(rows, cols);
    tape_carry_numbers(tape, &(*matrix)->data, rows * cols);
}

/* From 0. Each round of the deal begins one shard further on, or in a grid as wide as there are shards, one
 * would get a whole column. */
static size_t owner(const Shards *shards, size_t index) {
    const size_t place = shards->dealt + index;
    return (place + place / shards->count) % shards->count;
}

typedef struct {
    const Pieces *pieces;
    const size_t *indices;
    size_t count;
    atomic_size_t next, done;
    atomic_bool failed;
} Queue;

static void work_through(Queue *queue, GError **error) {
    const Pieces *pieces = queue->pieces;
    for (size_t i; !queue->failed && (i = queue->next++) < queue->count;) {
        g_autoptr(GError) failure = NULL;
        if (!pieces->task(pieces->work, queue->indices[i], &failure)) {
            if (!atomic_exchange(&queue->failed, true))
                g_propagate_error(error, g_steal_pointer(&failure));
        } else if (pieces->on_done) {
            pieces->on_done(pieces->user, ++queue->done, queue->count);
        }
    }
}

static bool run_some(const Pieces *pieces, const size_t *indices, size_t count, GError **error) {
    const size_t threads = MIN(pieces->threads ? pieces->threads : (size_t)omp_get_max_threads(), count);
    Queue queue = {pieces, indices, .count = count};
    /* Within even a team of one, a task's own parallel regions would each start new threads. */
    if (threads > 1) {
#pragma omp parallel num_threads(threads)
        work_through(&queue, error);
    } else {
        work_through(&queue, error);
    }
    return !queue.failed;
}

static bool gather(const Pieces *pieces, GError **error) {
    Shards *shards = pieces->shards;
    for (size_t index = 0; index < pieces->count; index++) {
        Tape *tape = &shards->tapes[owner(shards, index)];
        const size_t length = tape->bytes->len;
        pieces->carry(pieces->work, index, tape);
        if (tape->at > length)
            return tercet_fail(error, TERCET_ERROR_CONFLICT,
                               "shard %zu holds fewer results than this build of Tercet expects",
                               owner(shards, index) + 1);
    }
    shards->dealt += pieces->count;
    return true;
}

bool pieces_run(const Pieces *pieces, GError **error) {
    Shards *shards = pieces->shards;
    if (shards && shards->step == SHARDS_MERGE)
        return gather(pieces, error);
    g_autofree size_t *own = g_new(size_t, pieces->count + 1);
    size_t count = 0;
    for (size_t index = 0; index < pieces->count; index++)
        if (!shards || (shards->step == SHARDS_WORK && owner(shards, index) == shards->number - 1))
            own[count++] = index;
    const bool ok = run_some(pieces, own, count, error);
    if (!ok || !shards)
        return ok;
    for (size_t i = 0; i < count; i++)
        pieces->carry(pieces->work, own[i], &shards->tapes[shards->number - 1]);
    shards->dealt += pieces->count;
    shards->done += count;
    g_set_error_literal(error, LEFT_TO_OTHERS, 0, "other shards have the rest of the work");
    return false;
}

bool pieces_left_to_others(GError **error) {
    if (!g_error_matches(*error, LEFT_TO_OTHERS, 0))
        return false;
    g_clear_error(error);
    return true;
}
