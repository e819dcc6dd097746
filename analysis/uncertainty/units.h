/* The fitted answers in groups that vary independently of each other, to be reweighted and fitted again. */
#pragma once
#include "embed/fit.h"

typedef enum { UNIT_PARTICIPANT, UNIT_QUESTION } UnitKind;

typedef struct {
    uint64_t key;      /* of its unit */
    uint32_t row;      /* of the triplets */
    uint32_t judgment; /* row of the judgments */
} UnitAnswer;

/* The same judgments in any order give the same units. */
typedef struct {
    UnitKind kind;
    size_t count;
    size_t *first; /* unit u has answers[first[u] .. first[u + 1] - 1] */
    UnitAnswer *answers;
    Triplets *triplets;
} Units;

/* How many participants gave the rows that the filter takes, or 0 if most of the rows have no id. */
size_t units_participants(const Judgments *judgments, RowFilter filter);

/* Among participants, the rows that have no id are grouped by question. */
Units *units_collect(const Judgments *judgments, RowFilter filter, UnitKind kind);
void units_free(Units *units);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Units, units_free)

/* The numbers of the units in random order (g_free). */
uint32_t *units_shuffled(const Units *units, uint64_t seed, uint64_t stream);

/* Fits the answers with a weight for each unit, on the calling thread. Returns a row for each item. */
Matrix *units_fit(const Units *units, const double *weights, FitOptions options, GError **error);

/* How a set of refits is run. The result does not depend on the number of threads. */
typedef struct {
    FitOptions fit; /* of the fit being studied, with its model named; gives the seed and how to run */
    void (*on_done)(void *user, size_t done, size_t of); /* from any thread; or NULL */
    void *user;
} Refits;

/* As pieces_run. */
G_GNUC_WARN_UNUSED_RESULT bool refits_run(const Refits *refits, size_t count, PieceTask task,
                                          PieceCarrier carry, void *work, GError **error);

/* Options for a fit that must owe nothing to the answers that it leaves out: a few fresh starts. */
FitOptions refits_cold(const Refits *refits, size_t index);
