#include "rank/raters.h"

#include "base/simd.h"

/* How many raters' worth of evidence an item takes from the other items. */
#define BORROWED_FREEDOM 4.0
/* A bound on the chance of flagging anyone where all raters are alike. */
#define FALSE_ALARM 0.05
/* Anyone can press the wrong key, so no one answer counts for too much. */
#define MOST_CONSISTENT 0.95

/* One rater's answers about one item, summed. */
typedef struct {
    size_t answers;
    double slope, weight;
    double slope_squares, weight_squares;
} Share;

/* The part of an item's information that is left without some answers. */
static double remaining(const Scale *scale, uint32_t node, double weight) {
    return MAX(1 - weight / scale->diagonal[node], 1e-9);
}

static inline void add_share(const Scale *scale, Share *shares, uint32_t node, double slope, double weight) {
    Share *share = &shares[node];
    share->answers++;
    share->slope += slope;
    share->weight += weight;
    share->slope_squares += slope * slope / remaining(scale, node, weight);
    share->weight_squares += weight * weight;
}

static void add_rater(const Scale *scale, size_t rater, Share *shares) {
    double weights[LINK_BATCH], skews[LINK_BATCH];
    LinkBatch batch;
    batch.weight = weights;
    batch.skew = skews;
    const size_t *first = scale->graph->first;
    for (size_t from = first[rater]; from < first[rater + 1]; from += batch.count) {
        const PairAnswer *answers = scale->graph->answers + from;
        const size_t count = batch.count = MIN(first[rater + 1] - from, LINK_BATCH);
        for (size_t i = 0; i < count; i++) {
            batch.gap[i] = scale_answer_gap(scale, answers[i]);
            batch.won[i] = 1;
            batch.lost[i] = 0;
        }
        scale->link->batch_terms(&batch);
        for (size_t i = 0; i < count; i++) {
            add_share(scale, shares, answers[i].winner, batch.slope[i], weights[i]);
            add_share(scale, shares, answers[i].loser, -batch.slope[i], weights[i]);
        }
    }
}

/* If raters' own scores for an item vary by v, the products of two residuals of one rater sum to
 * v * exposure, and add as much to the variance of the item's slope. */
typedef struct {
    double products, exposure, exposure_squares;
    size_t raters;
} Evidence;

/* Residuals are scaled up for their pull on the fit (Bell & McCaffrey 2002). Empties the share. */
static inline void take_share(const Scale *scale, uint32_t node, Share *share, Evidence *evidence) {
    evidence->raters += share->answers > 0;
    const double several = share->answers > 1; /* a branch could not be predicted */
    const double exposure = several * (share->weight * share->weight - share->weight_squares);
    evidence->products += several * (share->slope * share->slope / remaining(scale, node, share->weight) -
                                     share->slope_squares);
    evidence->exposure += exposure;
    evidence->exposure_squares += exposure * exposure;
    *share = (Share){0};
}

/* Kish's effective number of raters, less one. */
static double own_freedom(const Evidence *evidence) {
    if (evidence->raters < 2 || evidence->exposure_squares <= 0)
        return 0;
    return fmax(evidence->exposure * evidence->exposure / evidence->exposure_squares - 1, 0);
}

DesignEffect raters_run_effect(const Scale *scale) {
    const Comparisons *graph = scale->graph;
    if (graph->first[graph->raters])
        return (DesignEffect){1, INFINITY};
    g_autoptr(Runs) runs = runs_new(graph->answer_count, graph->nodes, 1);
    for (size_t i = 0; i < graph->answer_count; i++) {
        const PairAnswer answer = graph->answers[i];
        const double slope = scale_answer_terms(scale, answer).slope;
        runs_add(runs, i, answer.winner, &slope);
        runs_add(runs, i, answer.loser, &(double){-slope});
    }
    return runs_effect(runs);
}

DesignEffect *raters_design_effects(const Scale *scale) {
    const Comparisons *graph = scale->graph;
    g_autofree Share *shares = g_new0(Share, graph->nodes);
    g_autofree Evidence *evidence = g_new0(Evidence, graph->nodes);
    for (size_t rater = 0; rater < graph->raters; rater++) {
        add_rater(scale, rater, shares);
        for (size_t i = graph->first[rater]; i < graph->first[rater + 1]; i++) {
            const uint32_t winner = graph->answers[i].winner, loser = graph->answers[i].loser;
            take_share(scale, winner, &shares[winner], &evidence[winner]);
            take_share(scale, loser, &shares[loser], &evidence[loser]);
        }
    }
    double products = 0, exposure = 0, all_freedom = 0;
    for (size_t i = 0; i < graph->nodes; i++) {
        if (evidence[i].raters > 1) {
            products += evidence[i].products;
            exposure += evidence[i].exposure;
            all_freedom += own_freedom(&evidence[i]) / 2; /* each answer is about two items */
        }
    }

    const DesignEffect unnamed = raters_run_effect(scale);
    DesignEffect *effects = g_new(DesignEffect, graph->nodes);
    for (size_t i = 0; i < graph->nodes; i++) {
        const double own = own_freedom(&evidence[i]);
        const double borrowed = fmin(fmax(all_freedom - own, 0), BORROWED_FREEDOM);
        effects[i] = unnamed;
        if (own + borrowed == 0)
            continue;
        const double added =
            (own * evidence[i].products + borrowed * evidence[i].exposure * products / exposure) /
            ((own + borrowed) * scale->diagonal[i]);
        /* Satterthwaite's rule: only the added part of the variance is an estimate. */
        if (added > 0)
            effects[i] = (DesignEffect){1 + added, fmax(own + borrowed, 1) * pow(1 + 1 / added, 2)};
    }
    return effects;
}

/* One Newton step away from the rater's answers. */
static double others_score(const Scale *scale, const Share *shares, uint32_t node) {
    return scale->score[node] -
           shares[node].slope / (scale->diagonal[node] * remaining(scale, node, shares[node].weight));
}

/* Turns each gap into 2 P - 1, which is tanh(gap / 2). */
SIMD_DISPATCH static void gaps_to_support(double *gaps, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        gaps[i] = copysign(2 / (1 + exp(-fabs(gaps[i]))) - 1, gaps[i]);
}

/* Sets each answer's `support`, 2 P(that choice) - 1 by the others' scale. Its mean is its square if the
 * rater follows that scale, and 0 if they guess. */
static Rater assess(const Scale *scale, uint32_t participant, Share *shares, double *support) {
    const Comparisons *graph = scale->graph;
    const size_t from = graph->first[participant], to = graph->first[participant + 1];
    add_rater(scale, participant, shares);
    for (size_t i = from; i < to; i++)
        support[i] = others_score(scale, shares, graph->answers[i].winner) -
                     others_score(scale, shares, graph->answers[i].loser);
    gaps_to_support(support + from, to - from);
    double sum = 0, squares = 0, left = 0, sided = 0;
    for (size_t i = from; i < to; i++) {
        const PairAnswer answer = graph->answers[i];
        sum += support[i];
        squares += support[i] * support[i];
        left += answer.left > 0;
        sided += answer.left != 0;
    }
    for (size_t i = from; i < to; i++)
        shares[graph->answers[i].winner] = shares[graph->answers[i].loser] = (Share){0};
    const bool comparable = to - from < graph->answer_count && squares > 0;
    return (Rater){participant, to - from, sided > 0 ? left / sided : NAN, comparable ? sum / squares : NAN,
                   false};
}

static int least_consistent_first(const void *left, const void *right, void *participants) {
    const Rater *a = left, *b = right;
    const double x = fmin(a->consistency, INFINITY), y = fmin(b->consistency, INFINITY); /* NaN goes last */
    if (x != y)
        return x < y ? -1 : 1;
    return strcmp(names_get(participants, a->participant), names_get(participants, b->participant));
}

GArray *raters_assess(const Scale *scale, const Names *participants) {
    const Comparisons *graph = scale->graph;
    g_autofree Share *shares = g_new0(Share, graph->nodes);
    g_autofree double *support = g_new0(double, graph->answer_count);
    GArray *assessed = g_array_new(FALSE, FALSE, sizeof(Rater));
    size_t count = 0;
    for (uint32_t i = 0; i < graph->raters; i++) {
        if (graph->first[i] == graph->first[i + 1])
            continue;
        const Rater rater = assess(scale, i, shares, support);
        g_array_append_vals(assessed, &rater, 1);
        count += !isnan(rater.consistency);
    }
    g_array_sort_with_data(assessed, least_consistent_first, (void *)participants);
    if (count < MIN_RATERS_TO_FLAG)
        return assessed;

    Rater *raters = &g_array_index(assessed, Rater, 0);
    const double median = (raters[(count - 1) / 2].consistency + raters[count / 2].consistency) / 2;
    const double typical = fmin(median, MOST_CONSISTENT);
    for (size_t r = 0; r < count && typical > 0 && raters[r].consistency < typical / 2; r++) {
        /* The log of a likelihood ratio, which reaches x with a chance under 1 / x. */
        double for_guessing = 0;
        for (size_t i = graph->first[raters[r].participant]; i < graph->first[raters[r].participant + 1]; i++)
            for_guessing -= log1p(typical * support[i]);
        raters[r].outlying = for_guessing > log((double)count / FALSE_ALARM);
    }
    return assessed;
}
