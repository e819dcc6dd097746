#include "rank/side_bias.h"

#include "rank/prior.h"
#include "rank/raters.h"

#include <math.h>

/* A prior with a standard deviation of 5 log-odds keeps the bias finite if one side always wins. */
#define BIAS_PRECISION 0.04
#define BIAS_TOLERANCE 1e-4
enum { MAX_STEPS = 50 };

/* The bias's slope and information, with the scores following it: they move by -follow for each unit. */
static LinkTerms profile(const Scale *scale, double *follow) {
    const Comparisons *graph = scale->graph;
    g_autofree double *coupling = g_new0(double, graph->nodes);
    LinkTerms sum = {.slope = -BIAS_PRECISION * scale->left_bias, .weight = BIAS_PRECISION};
    for (size_t i = 0; i < graph->answer_count; i++) {
        const PairAnswer answer = graph->answers[i];
        const LinkTerms terms = scale_answer_terms(scale, answer);
        sum.slope += answer.left * terms.slope;
        sum.weight += abs(answer.left) * terms.weight;
        coupling[answer.winner] += answer.left * terms.weight;
        coupling[answer.loser] -= answer.left * terms.weight;
    }
    scale_solve(scale, coupling, SCALE_ROUGH, follow);
    for (size_t i = 0; i < graph->nodes; i++)
        sum.weight -= coupling[i] * follow[i];
    return sum;
}

/* The prior shrinks the scores' mode, and the bias with it. This slope leads on to the posterior mean. */
static double skew_pull(const Scale *scale, const double *follow) {
    double sum = 0;
    for (size_t e = 0; scale->precision > 0 && e < scale->graph->edge_count; e++) {
        const PairEdge edge = scale->graph->edges[e];
        sum += prior_skew_pull(scale, e) * (edge.left - (follow[edge.a] - follow[edge.b]));
    }
    return sum;
}

/* The wider of the interval for independent answers and the one from the spread between raters.
 * Where unnamed raters are seen to differ, runs of answers stand in for them. */
static double half_width(const Scale *scale, const double *follow, double information) {
    const Comparisons *graph = scale->graph;
    size_t runs[RUN_COUNT + 1];
    for (size_t run = 0; run <= RUN_COUNT; run++)
        runs[run] = runs_first(graph->answer_count, run);
    const bool by_run = raters_run_effect(scale).factor > 1;
    const size_t *first = by_run ? runs : graph->first;
    double squares = 0, shares = 0, share_squares = 0, raters = 0;
    for (size_t rater = 0; rater < (by_run ? RUN_COUNT : graph->raters); rater++) {
        double slope = 0, share = 0;
        for (size_t i = first[rater]; i < first[rater + 1]; i++) {
            const PairAnswer answer = graph->answers[i];
            const LinkTerms terms = scale_answer_terms(scale, answer);
            const double side = answer.left - (follow[answer.winner] - follow[answer.loser]);
            slope += side * terms.slope;
            share += side * side * terms.weight / information;
        }
        squares += slope * slope / (1 - share);
        shares += share;
        share_squares += share * share;
        raters += share > 0;
    }
    g_autoptr(Scale) mean = prior_posterior_mean(scale);
    g_autofree double *mean_follow = g_new0(double, graph->nodes);
    const double at_mean = profile(mean, mean_follow).weight;
    const double independent = interval_reach(INFINITY) / sqrt(at_mean);
    if (raters < 2)
        return independent;
    const double freedom = fmax(shares * shares / share_squares - 1, 1);
    const double unowned = (1 - shares) * information; /* from priors, and answers of nobody known */
    return fmax(independent, interval_reach(freedom) * sqrt(squares + unowned) / at_mean);
}

bool side_bias_fit(const Judgments *judgments, RowFilter filter, const Scale *plain, SideBias *bias,
                   GError **error) {
    *bias = (SideBias){.log_odds = {NAN, NAN, NAN}};
    for (size_t i = 0; i < plain->graph->answer_count; i++) {
        bias->answers += plain->graph->answers[i].left != 0;
        bias->left += plain->graph->answers[i].left > 0;
    }
    if (!bias->answers)
        return true;

    g_autoptr(Comparisons) graph = comparisons_new(judgments, filter, true);
    g_autoptr(Scale) scale = scale_new(graph, plain->link, plain->precision);
    memcpy(scale->score, plain->score, graph->nodes * sizeof *scale->score);
    g_autofree double *follow = g_new0(double, graph->nodes);
    for (int round = 0; round < MAX_STEPS; round++) {
        if (!scale_fit(scale, BIAS_TOLERANCE / 10, error))
            return false;
        const LinkTerms terms = profile(scale, follow);
        const double step = fmin(fmax(terms.slope / terms.weight, -1), 1);
        if (fabs(step) < BIAS_TOLERANCE) {
            const double value = scale->left_bias + step + skew_pull(scale, follow) / terms.weight;
            const double reach = half_width(scale, follow, terms.weight);
            bias->log_odds = (Interval){value, value - reach, value + reach};
            return true;
        }
        scale->left_bias += step;
        for (size_t i = 0; i < graph->nodes; i++)
            scale->score[i] -= step * follow[i];
    }
    return tercet_fail(error, TERCET_ERROR_NUMERIC, "the side bias did not settle; try a smaller --prior-sd");
}
