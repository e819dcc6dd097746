/* Newton's method with conjugate gradients (Nocedal & Wright 2006, 7.1), which needs H only as a product. */
#include "rank/scale.h"

#include "base/simd.h"

#include <math.h>

enum { MAX_NEWTON_STEPS = 200, MAX_HALVINGS = 40 };
#define NEWTON_RESIDUAL 0.01
/* Farther than this, the curvature at the start says little. */
#define LONGEST_STEP 4.0

static void sweep_record(const void *graph, size_t from, size_t to, double *restrict sums) {
    for (size_t e = from; e < to; e++) {
        const PairEdge edge = ((const Comparisons *)graph)->edges[e];
        sums[2 * (size_t)edge.a] += edge.won;
        sums[2 * (size_t)edge.a + 1] += edge.lost;
        sums[2 * (size_t)edge.b] += edge.lost;
        sums[2 * (size_t)edge.b + 1] += edge.won;
    }
}

Scale *scale_new(const Comparisons *graph, const Link *link, double precision) {
    Scale *scale = g_new(Scale, 1);
    *scale = (Scale){graph,
                     link,
                     precision,
                     .score = g_new0(double, graph->nodes),
                     .weight = g_new(double, graph->edge_count),
                     .skew = g_new(double, graph->edge_count),
                     .diagonal = g_new(double, graph->nodes)};
    g_autofree double *record = g_new(double, 2 * graph->nodes);
    comparisons_sweep(graph, sweep_record, graph, 2, record);
    for (size_t i = 0; i < graph->nodes; i++)
        scale->score[i] = log((record[2 * i] + 1) / (record[2 * i + 1] + 1)) / link->log_odds;
    comparisons_centre(graph, scale->score);
    return scale;
}

void scale_free(Scale *scale) {
    if (!scale)
        return;
    g_free(scale->score);
    g_free(scale->weight);
    g_free(scale->skew);
    g_free(scale->diagonal);
    g_free(scale);
}

Matrix *scale_by_item(const Scale *scale) {
    const Comparisons *graph = scale->graph;
    Matrix *scores = matrix_new(names_count(graph->names), 1);
    for (size_t node = 0; node < graph->nodes; node++)
        scores->data[graph->item[node]] = scale->score[node];
    return scores;
}

typedef struct {
    const Scale *scale;
    const double *x;
} Product;

static void sweep_product(const void *context, size_t from, size_t to, double *restrict sums) {
    const Product *product = context;
    const PairEdge *edges = product->scale->graph->edges;
    const double *weight = product->scale->weight, *x = product->x;
    for (size_t e = from; e < to;) {
        const uint32_t a = edges[e].a;
        double sum = 0;
        for (; e < to && edges[e].a == a; e++) {
            const double pull = weight[e] * (x[a] - x[edges[e].b]);
            sum += pull;
            sums[edges[e].b] -= pull;
        }
        sums[a] += sum;
    }
}

void scale_solve(const Scale *scale, const double *b, double tolerance, double *x) {
    const Comparisons *graph = scale->graph;
    const size_t n = graph->nodes;
    g_autofree double *residual = g_new0(double, 4 * n);
    double *scaled = residual + n, *direction = scaled + n, *product = direction + n;
    memcpy(residual, b, n * sizeof *b);
    comparisons_centre(graph, residual);
    memset(x, 0, n * sizeof *x);
    const double enough = tolerance * tolerance * vector_dot(residual, residual, n);
    double previous = INFINITY;
    /* Without rounding, n rounds would do. */
    for (size_t round = 0; round < 4 * n && vector_dot(residual, residual, n) > enough; round++) {
        for (size_t i = 0; i < n; i++)
            scaled[i] = residual[i] / scale->diagonal[i];
        comparisons_centre(graph, scaled);
        const double size = vector_dot(residual, scaled, n), kept = size / previous;
        for (size_t i = 0; i < n; i++)
            direction[i] = scaled[i] + kept * direction[i];
        comparisons_sweep(graph, sweep_product, &(Product){scale, direction}, 1, product);
        for (size_t i = 0; i < n; i++)
            product[i] += scale->precision * direction[i];
        const double length = size / vector_dot(direction, product, n);
        if (!(length > 0 && isfinite(length)))
            return; /* only rounding error is left */
        for (size_t i = 0; i < n; i++) {
            x[i] += length * direction[i];
            residual[i] -= length * product[i];
        }
        previous = size;
    }
}

/* Sums each node's slope and weight. */
static void sweep_terms(const void *context, size_t from, size_t to, double *restrict sums) {
    const Scale *scale = context;
    const double *score = scale->score, left_bias = scale->left_bias;
    LinkBatch batch;
    for (; from < to; from += batch.count) {
        const PairEdge *edges = scale->graph->edges + from;
        const size_t count = batch.count = MIN(to - from, LINK_BATCH);
        batch.weight = scale->weight + from;
        batch.skew = scale->skew + from;
        for (size_t i = 0; i < count; i++) {
            batch.gap[i] = score[edges[i].a] - score[edges[i].b] + left_bias * edges[i].left;
            batch.won[i] = edges[i].won;
            batch.lost[i] = edges[i].lost;
        }
        scale->link->batch_terms(&batch);
        for (size_t i = 0; i < count;) {
            const size_t a = edges[i].a;
            double slope = 0, weight = 0;
            for (; i < count && edges[i].a == a; i++) {
                const size_t b = edges[i].b;
                slope += batch.slope[i];
                weight += batch.weight[i];
                sums[2 * b] -= batch.slope[i];
                sums[2 * b + 1] += batch.weight[i];
            }
            sums[2 * a] += slope;
            sums[2 * a + 1] += weight;
        }
    }
}

double scale_evaluate(Scale *scale, double *gradient) {
    const size_t n = scale->graph->nodes;
    g_autofree double *sums = g_new(double, 2 * n);
    comparisons_sweep(scale->graph, sweep_terms, scale, 2, sums);
    for (size_t i = 0; i < n; i++) {
        gradient[i] = sums[2 * i] - scale->precision * scale->score[i];
        scale->diagonal[i] = sums[2 * i + 1] + scale->precision;
    }
    return vector_dot(gradient, gradient, n);
}

bool scale_fit(Scale *scale, double tolerance, GError **error) {
    const size_t n = scale->graph->nodes;
    g_autofree double *gradient = g_new0(double, n), *step = g_new0(double, n), *start = g_new(double, n);
    double steepness = scale_evaluate(scale, gradient);
    for (int round = 0; round < MAX_NEWTON_STEPS && isfinite(steepness); round++) {
        scale_solve(scale, gradient, NEWTON_RESIDUAL, step);
        double longest = 0;
        for (size_t i = 0; i < n; i++)
            longest = MAX(longest, fabs(step[i]));
        if (longest < tolerance) {
            for (size_t i = 0; i < n; i++)
                scale->score[i] += step[i];
            return true;
        }
        memcpy(start, scale->score, n * sizeof *start);
        /* The limit grows, since the ends of a long chain of items can lie far apart. */
        double share = MIN(1, LONGEST_STEP * (round + 1) / longest);
        const double before = steepness;
        for (int halving = 0; halving < MAX_HALVINGS && !(steepness < before); halving++) {
            for (size_t i = 0; i < n; i++)
                scale->score[i] = start[i] + share * step[i];
            steepness = scale_evaluate(scale, gradient);
            share /= 2;
        }
    }
    return tercet_fail(error, TERCET_ERROR_NUMERIC, "the scores did not settle; try a smaller --prior-sd");
}
