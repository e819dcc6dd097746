/* Independent pieces of work, done by the threads of one process or dealt out to the shards of a cluster.
 *
 * Every shard and the merge run the same code on the same input, so they meet the same pieces in the same
 * order, and a result needs no name: a shard writes its results to a tape, and the merge reads each from its
 * owner's tape in place of doing the work. What all of them need first, such as the fit that a bootstrap
 * studies, goes on a common tape in the same way. io/shard_files.h keeps the tapes between processes. */
#pragma once
#include "base/error.h"
#include "base/matrix.h"

typedef struct {
    GString *bytes;
    size_t at;
} Tape;

/* False for NULL. */
bool tape_has_more(const Tape *tape);

/* Reads the data if the tape has more, and otherwise writes it, so that one function describes a result for
 * both. The data must hold no pointers or padding. */
void tape_carry(Tape *tape, void *data, size_t size);
#define TAPE_CARRY(tape, value) tape_carry(tape, &(value), sizeof(value))
/* These make what is NULL. */
void tape_carry_numbers(Tape *tape, double **numbers, size_t count);
void tape_carry_matrix(Tape *tape, Matrix **matrix, size_t rows, size_t cols);

typedef enum { SHARDS_PREPARE, SHARDS_WORK, SHARDS_MERGE } ShardsStep;

/* One process's part in sharded work. NULL stands for a process that does all of it. */
typedef struct {
    ShardsStep step;
    size_t number, count; /* this shard, from 1, and how many there are; 0 where that does not apply */
    Tape common;
    Tape *tapes;        /* one for each shard */
    size_t dealt, done; /* pieces so far: in all, and by this process */
} Shards;

/* Whether this process will lack some results, and so has nothing to report. */
static inline bool shards_are_partial(const Shards *shards) {
    return shards && shards->step != SHARDS_MERGE;
}

/* NULL without shards. */
static inline Tape *shards_common(Shards *shards) {
    return shards ? &shards->common : NULL;
}

typedef bool (*PieceTask)(void *work, size_t index, GError **error);
/* Carries all that the task of that index leaves in `work`. */
typedef void (*PieceCarrier)(void *work, size_t index, Tape *tape);

typedef struct {
    size_t count; /* they are dealt and begun in order, so put the longest first */
    PieceTask task;
    PieceCarrier carry; /* may be NULL without shards */
    void *work;
    size_t threads; /* 0 for all cores */
    Shards *shards;
    void (*on_done)(void *user, size_t done, size_t of); /* from any thread; or NULL */
    void *user;
} Pieces;

/* Succeeds once `work` has every piece's result; gives up at the first failure. Where the shards are partial
 * it does this one's pieces, and then fails with an error that pieces_left_to_others knows. */
G_GNUC_WARN_UNUSED_RESULT bool pieces_run(const Pieces *pieces, GError **error);

/* Whether that is the error, which it then clears. */
bool pieces_left_to_others(GError **error);
