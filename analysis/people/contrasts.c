#include "people/contrasts.h"

#include "base/rng.h"
#include "base/simd.h"

#define ACUITY_STEPS 12
#define ACUITY_RIDGE 0.01 /* keeps the acuity of a faultless participant finite */
#define EXPONENT_STEPS 4
#define EXPONENT_ROWS 50000 /* are enough to choose it */

SIMD_DISPATCH static void weigh(ContrastRun *run, size_t dims, const double *weights, double exponent) {
    const size_t count = run->count;
    for (size_t i = 0; i < count; i++) {
        run->lead[i] = 0;
        run->total[i] = CONTRAST_FLOOR;
    }
    for (size_t k = 0; k < dims; k++) {
        const double weight = weights ? weights[k] : 1, positive = MAX(weight, 0);
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            const double near = run->to_winner[k][i], far = run->to_loser[k][i];
            run->lead[i] += weight * (far * far - near * near);
            run->total[i] += positive * (far * far + near * near);
        }
    }
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        run->scale[i] = exp(-exponent * log(run->total[i]));
        run->lead[i] *= run->scale[i];
    }
}

void contrasts_measure(const Contrasts *contrasts, const Member *member, size_t first, const double *weights,
                       ContrastRun *run) {
    const Matrix points = *contrasts->points;
    const size_t count = run->count = MIN(CONTRAST_RUN, member->count - first);
    for (size_t i = 0; i < count; i++) {
        const Judgment *row = panel_row(contrasts->panel, member, first + i);
        /* An odd-one-out answer is a triplet whose head is one of the kept pair, drawn at random. */
        const bool swapped = contrasts->panel->judgments->questions[row->question].kind == KIND_ODD_ONE_OUT &&
                             rng_mix(member->rows[first + i]) % 2;
        const double *head = matrix_row(&points, swapped ? row->winner : row->head);
        const double *winner = matrix_row(&points, swapped ? row->head : row->winner);
        const double *loser = matrix_row(&points, row->loser);
        for (size_t k = 0; k < points.cols; k++) {
            run->to_winner[k][i] = winner[k] - head[k];
            run->to_loser[k][i] = loser[k] - head[k];
        }
    }
    weigh(run, points.cols, weights, contrasts->exponent);
}

SIMD_DISPATCH static double most_likely_acuity(const double *leads, size_t count) {
    double acuity = 0;
    for (int step = 0; step < ACUITY_STEPS; step++) {
        double slope = -ACUITY_RIDGE * acuity, curvature = ACUITY_RIDGE;
#pragma omp simd reduction(+ : slope, curvature)
        for (size_t i = 0; i < count; i++) {
            const double p = logistic(acuity * leads[i]);
            slope += (1 - p) * leads[i];
            curvature += p * (1 - p) * leads[i] * leads[i];
        }
        acuity += slope / curvature;
        if (fabs(slope / curvature) < 1e-3)
            break;
    }
    return acuity;
}

double contrast_acuity(const double *leads, size_t count) {
    return most_likely_acuity(leads, count);
}

static double log_likelihood(const Contrasts *contrasts) {
    const Panel *panel = contrasts->panel;
    g_autofree double *leads = g_new(double, panel->longest);
    double sum = 0;
    for (size_t p = 0, rows = 0; p < panel->count && rows < EXPONENT_ROWS; p++) {
        const Member *member = &panel->members[p];
        ContrastRun run;
        for (size_t first = 0; first < member->count; first += run.count) {
            contrasts_measure(contrasts, member, first, NULL, &run);
            memcpy(leads + first, run.lead, run.count * sizeof *leads);
        }
        const double acuity = contrast_acuity(leads, member->count);
        for (size_t i = 0; i < member->count; i++)
            sum += log(logistic(acuity * leads[i]));
        rows += member->count;
    }
    return sum;
}

Contrasts contrasts_choose(const Panel *panel, const Matrix *points) {
    Contrasts best = {panel, points, 0};
    double highest = -INFINITY;
    for (int step = 0; step <= EXPONENT_STEPS; step++) {
        const Contrasts tried = {panel, points, (double)step / EXPONENT_STEPS};
        const double likelihood = log_likelihood(&tried);
        if (likelihood > highest) {
            highest = likelihood;
            best = tried;
        }
    }
    return best;
}
