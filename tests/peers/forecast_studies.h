/* Simulated studies of every sort, for checking forecasts. */
#pragma once
#include "../support/crowd.h"
#include "embed/fit.h"
#include "embed/folds.h"

typedef struct {
    Crowd crowd;
    size_t dims; /* fitted, which need not be the true number */
    Truth *truth;
    uint64_t seed;
} Design;

static inline double log_uniform(Rng *rng, double low, double high) {
    return low * pow(high / low, rng_uniform(rng));
}

/* From 20 items and 60 answers for each, in 1 to 5 dimensions that are even, fading or clustered. */
static inline Design design_draw(uint64_t seed, size_t most_items, size_t most_per_item) {
    Rng rng = rng_stream(seed, 7);
    Design design = {.seed = seed};
    Crowd *crowd = &design.crowd;
    crowd->items = (size_t)log_uniform(&rng, 20, most_items);
    crowd->dims = 1 + rng_below(&rng, 5);
    crowd->noise = (Noise)rng_below(&rng, 4);
    crowd->spread = log_uniform(&rng, 0.6, 1.5) / sqrt(crowd->dims);
    crowd->quirks = rng_below(&rng, 2) ? 0.6 * rng_uniform(&rng) : 0;
    crowd->anonymous = rng_below(&rng, 5) == 0;
    const double answers = crowd->items * log_uniform(&rng, 60, most_per_item);
    const size_t quarter = (size_t)fmax(4, answers / 4 / log_uniform(&rng, 40, 200));
    crowd->participants = 4 * quarter;
    crowd->trials = (size_t)(answers / crowd->participants);
    design.dims = rng_below(&rng, 3) ? crowd->dims : 2 + rng_below(&rng, 2);
    design.truth = crowd_truth(crowd, seed);
    const size_t shape = rng_below(&rng, 3), clusters = 3 + rng_below(&rng, 4);
    for (size_t i = crowd->items; i-- > 0;)
        for (size_t k = 0; k < crowd->dims; k++) {
            double *x = &matrix_row(design.truth->points, i)[k];
            if (shape == 1)
                *x *= 1.3 * pow(0.75, k);
            else if (shape == 2 && i >= clusters)
                *x = 0.35 * *x + matrix_row(design.truth->points, i % clusters)[k];
        }
    return design;
}

/* Holds out a tenth of the questions, as the server does. */
static inline void design_hold_out(Judgments *judgments, uint64_t seed) {
    for (Judgment *row = judgments->rows; row < judgments->rows + judgments->count; row++) {
        if (rng_mix(judgment_key(judgments, row) + seed) % 10 == 0)
            row->role = ROLE_TEST;
    }
}

/* The live fit of the first rows. */
static inline Fit *design_fit(const Design *design, Judgments judgments, size_t rows, size_t starts,
                              const Matrix *warm) {
    judgments.count = rows;
    const FitOptions options = {design->dims,     FIT_DEFAULT_PENALTY, starts, design->seed, warm, 1,
                                .tolerance = 1e-6};
    return fit_triplets(&judgments, (RowFilter){ANY_QUESTION, ROLE_BIT(ROLE_TRAIN)}, &options, NULL);
}
