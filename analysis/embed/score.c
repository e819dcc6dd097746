#include "embed/score.h"

#include "base/key_sort.h"
#include "stats/estimate.h"

#include <math.h>

#define TAIL 0.025

/* A row's score is a whole number of sixths, which fits beneath its question's key. */
#define SIXTHS 6
#define SCORE_BITS 3

void score_bounds(double accuracy, double half_width, size_t questions, double *low, double *high) {
    const double reach = accuracy == 0 || accuracy == 1 ? 1 - pow(TAIL, 1 / (double)questions) : half_width;
    *low = MAX(0, accuracy - reach);
    *high = MIN(1, accuracy + reach);
}

Score score_measure(const NoiseModel *model, const Matrix *points, const Judgments *judgments,
                    RowFilter filter) {
    Score score = {accuracy_under(model, points, judgments, filter), .low = NAN, .high = NAN};
    g_autofree uint64_t *scored = g_new(uint64_t, score.accuracy.rows + 1);
    size_t count = 0;
    for (const Judgment *row = judgments->rows; count < score.accuracy.rows; row++) {
        if (!filter_takes(filter, row) || row->head == NO_ITEM)
            continue;
        const double hit = accuracy_of_row(model, points, judgment_kind(judgments, row), row);
        if (!isnan(hit))
            scored[count++] = judgment_key(judgments, row) << SCORE_BITS | (uint64_t)(SIXTHS * hit);
    }
    key_sort(scored, count, sizeof *scored);
    g_autofree double *hits = g_new0(double, count), *sizes = g_new0(double, count);
    for (size_t i = 0; i < count; i++) {
        hits[score.questions] += (double)(scored[i] % (1U << SCORE_BITS)) / SIXTHS;
        sizes[score.questions]++;
        score.questions += i + 1 == count || scored[i + 1] >> SCORE_BITS != scored[i] >> SCORE_BITS;
    }
    if (score.questions > 1)
        score_bounds(score.accuracy.accuracy, estimate_ratio(hits, NULL, sizes, score.questions).half_width,
                     score.questions, &score.low, &score.high);
    return score;
}

double score_loss(const NoiseModel *model, const Matrix *points, const Judgments *judgments,
                  RowFilter filter) {
    g_autoptr(Triplets) triplets = triplets_collect(judgments, filter);
    RowTerms terms[BLOCK_ROWS];
    double sum = 0, answers = 0;
    for (size_t first = 0; first < triplets->count; first += BLOCK_ROWS) {
        const size_t count = MIN(BLOCK_ROWS, triplets->count - first);
        model_row_terms(model, points, triplets, first, count, terms);
        for (size_t i = 0; i < count; i++)
            if (!isnan(terms[i].loss)) {
                sum += (double)triplets->weights[first + i] * terms[i].loss;
                answers += triplets->weights[first + i];
            }
    }
    return answers ? sum / answers : NAN;
}
