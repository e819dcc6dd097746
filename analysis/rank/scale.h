/* Scores that best explain pair judgments, under a normal prior centred on 0. Each group's mean is 0. */
#pragma once
#include "base/matrix.h"
#include "rank/comparisons.h"
#include "rank/link.h"

typedef struct {
    const Comparisons *graph;
    const Link *link;
    double precision; /* of the prior: 1 / sd^2, or 0 for none */
    double left_bias; /* added to the score of the item on the left, where edges are split by side */
    double *score;    /* of each node */
    /* At the fitted scores. H, the Hessian of minus the log posterior, is the graph's Laplacian under
     * these weights, plus the precision on its diagonal. */
    double *weight, *skew; /* of each edge */
    double *diagonal;      /* of H */
} Scale;

/* With scores that are the log-odds of each node's wins, as a start. Borrows the graph, which must have an
 * edge. */
Scale *scale_new(const Comparisons *graph, const Link *link, double precision);
void scale_free(Scale *scale);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scale, scale_free)

#define SCALE_ROUGH 1e-3
#define SCALE_EXACT 1e-5

/* Moves the scores from where they are to the optimum, until a step is shorter than `tolerance`; the error
 * left is about a hundredth of that. Fails with TERCET_ERROR_NUMERIC if they do not settle. */
G_GNUC_WARN_UNUSED_RESULT bool scale_fit(Scale *scale, double tolerance, GError **error);

/* Brings H up to date with the scores, sets the log posterior's gradient, and returns its squared length. */
double scale_evaluate(Scale *scale, double *gradient);

/* Solves H x = b to a relative residual of `tolerance`, with both b and x centred in each group. */
void scale_solve(const Scale *scale, const double *b, double tolerance, double *x);

/* One column with a row for each of the judgments' items; 0 for one that was never compared. */
Matrix *scale_by_item(const Scale *scale);

static inline double scale_answer_gap(const Scale *scale, PairAnswer answer) {
    return scale->score[answer.winner] - scale->score[answer.loser] + scale->left_bias * answer.left;
}

static inline LinkTerms scale_answer_terms(const Scale *scale, PairAnswer answer) {
    return scale->link->terms(scale_answer_gap(scale, answer), 1, 0);
}
