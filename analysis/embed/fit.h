/* Embeds triplet judgments: places the items so that each winner tends to lie nearer its head. */
#pragma once
#include "base/judgments.h"
#include "base/pieces.h"
#include "embed/model.h"

#include <stdatomic.h>

#define FIT_DEFAULT_PENALTY 0.03
#define FIT_DEFAULT_STARTS 30
#define FIT_MAX_DIMS 128
#define FIT_MAX_COORDINATES 10000000 /* items x dims; each takes about 180 bytes for each thread */

#define FIT_DEFAULT_TOLERANCE 1e-7
#define FIT_DEFAULT_ITERATIONS 3000

typedef struct {
    size_t start, iteration; /* from 0 and from 1 */
    double objective;        /* for a hinge that is being smoothed, an upper bound */
    bool ended;              /* the last report of this start */
} FitProgress;

typedef struct {
    size_t dims;
    double penalty; /* times the mean squared norm of the points; for SPoSE, their mean sum */
    size_t starts;  /* a guess from the answers, and then random ones; may be 0 beside a warm start */
    uint64_t seed;
    const Matrix *warm;      /* one more start, or NULL; items that it lacks or has as NaN start at random */
    size_t threads;          /* 0 for all cores; the result does not depend on it */
    const atomic_bool *stop; /* once set, the fit fails with TERCET_ERROR_CANCELLED; or NULL */
    const NoiseModel *model; /* NULL for the crowd kernel */
    double tolerance;        /* converged once ten iterations gain less than this; 0 for the default */
    size_t max_iterations;   /* of each start; 0 for the default */
    void (*progress)(void *user, FitProgress progress); /* after each iteration, from any thread; or NULL */
    void *user;
    Shards *shards; /* for fit_in_common and for sets of refits; or NULL */
} FitOptions;

typedef struct {
    Matrix *points;   /* a row for each item, in canonical orientation; NaN for items in no fitted row */
    size_t rows;      /* judgments fitted */
    double loss;      /* mean over those */
    double objective; /* loss + penalty term */
    bool converged;
    size_t items;      /* that have a position */
    size_t iterations; /* of the best start */
} Fit;

/* Minimises the model's loss by L-BFGS from each start and keeps the lowest objective.
 * The result does not depend on the order of the rows or the numbering of the items.
 * Fails if the filter takes no triplet. Thread-safe; does no I/O. */
Fit *fit_triplets(const Judgments *judgments, RowFilter filter, const FitOptions *options, GError **error);

/* The same for ready triplets with any weights, such as a fold or a resample. Rows of weight 0 count as
 * absent. Inside a parallel region it keeps to the calling thread. */
Fit *fit_weighted(const Triplets *triplets, const FitOptions *options, GError **error);

/* The same for a fit that every shard needs: it is read from their common tape, or else made and added. */
Fit *fit_in_common(const Triplets *triplets, const FitOptions *options, GError **error);

void fit_free(Fit *fit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fit, fit_free)
