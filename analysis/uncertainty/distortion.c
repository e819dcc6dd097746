#include "uncertainty/distortion.h"

#include "embed/from_above.h"
#include "stats/procrustes.h"

#define TOLERANCE 1e-6
/* Two models weigh the same answers differently, so their maps differ by about this share of the sampling
 * variance even where neither is bent. */
#define CHANCE_SHARE 0.15

/* These have probabilities and equally many parameters, so their losses can be compared. */
static const NoiseModel *const rivals[] = {&model_ckl, &model_ste, &model_tste, &model_lapse};

Matrix *distortion_measure(const Triplets *triplets, const Matrix *points, FitOptions options,
                           GError **error) {
    options.warm = points;
    options.starts = 0;
    options.progress = NULL;
    options.tolerance = TOLERANCE;
    options.penalty = fit_prior_penalty(triplets); /* for all, so that only the models differ */
    g_autoptr(Fit) own = fit_weighted(triplets, &options, error);
    if (!own)
        return NULL;
    g_autoptr(Fit) best = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(rivals); i++) {
        options.model = rivals[i];
        g_autoptr(Fit) fit = fit_weighted(triplets, &options, error);
        if (!fit)
            return NULL;
        if (!best || fit->loss < best->loss) {
            fit_free(best);
            best = g_steal_pointer(&fit);
        }
    }
    procrustes_superimpose(own->points, points);
    procrustes_superimpose(best->points, points);
    for (size_t i = 0; i < points->rows * points->cols; i++)
        best->points->data[i] -= own->points->data[i];
    return g_steal_pointer(&best->points);
}

void distortion_widen(const Matrix *moves, Matrix *covariances) {
    const size_t dims = moves->cols;
    double moved = 0, variance = 0;
    for (size_t item = 0; item < moves->rows; item++) {
        const double *move = matrix_row(moves, item), *covariance = matrix_row(covariances, item);
        for (size_t k = 0; k < dims && !isnan(*covariance); k++) {
            moved += move[k] * move[k];
            variance += covariance[k * dims + k];
        }
    }
    if (moved <= CHANCE_SHARE * variance)
        return;
    const double real = 1 - CHANCE_SHARE * variance / moved;
    for (size_t item = 0; item < moves->rows; item++) {
        const double *move = matrix_row(moves, item);
        for (size_t k = 0; k < dims * dims; k++)
            matrix_row(covariances, item)[k] += real * move[k / dims] * move[k % dims];
    }
}
