/* What the sampler believes: an estimate, and draws from the posterior around it. Draws stand in for the
 * covariance matrix, so time and memory grow with the answers and not with the square of the items. The noise
 * is that of model_lapse, or for pairs Bradley and Terry's with the same lapses. */
#pragma once
#include "base/matrix.h"
#include "base/query.h"
#include "sample/draws.h"

#include <stdatomic.h>

/* The arrays are items x dims. For pairs, the one coordinate is the score. */
typedef struct {
    JudgmentKind kind;
    size_t items, dims;
    float *centre;
    Draws *errors; /* the posterior's draws, less the centre; call their covariance S */
    /* Draws with covariance S A S, where e'A e is what an error e costs in accuracy on random questions, or
     * for pairs in rank correlation. Their scale is arbitrary. */
    Draws *stakes;
} Belief;

/* What a belief rests on. */
typedef struct {
    const Query *answers; /* each with its winner on the left; in odd-one-out, the odd one on the right */
    size_t count;
    float prior;             /* the precision of a normal prior on each coordinate */
    const atomic_bool *stop; /* once set, work ends early with results that are of no use; or NULL */
} Evidence;

static inline bool evidence_stopped(const Evidence *evidence) {
    return evidence->stop && atomic_load(evidence->stop);
}

/* `mode` is the penalised fit, with a row for each item; NaN counts as 0. */
Belief *belief_new(JudgmentKind kind, const Matrix *mode, const Evidence *evidence, Rng *rng);
void belief_free(Belief *belief);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Belief, belief_free)
