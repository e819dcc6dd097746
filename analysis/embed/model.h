/* Noise models: how the separations within a triplet become a loss. A model sees nothing but separations, so
 * the layout, the gradient and the optimiser serve them all. Each is one function and one row in model.c. */
#pragma once
#include "base/matrix.h"
#include "embed/triplets.h"

#include <stdalign.h>

#define BLOCK_ROWS 128

/* The pairs within a row. The third counts only in an odd-one-out judgment. */
typedef enum { HEAD_WINNER, HEAD_LOSER, WINNER_LOSER, EDGE_COUNT } Edge;

/* A run of rows, small enough to stay in the first-level cache. */
typedef struct {
    alignas(64) float apart[EDGE_COUNT][BLOCK_ROWS]; /* in: as by model_separation */
    float loss[BLOCK_ROWS];                          /* out: of one such answer */
    float slope[EDGE_COUNT][BLOCK_ROWS];             /* out: the derivatives of that by `apart` */
    size_t dims;                                     /* of the points */
    bool odd_one_out;
    float smoothing; /* how far to each side a kink is rounded off, from above; 0 for the loss itself */
} TripletBlock;

typedef struct {
    const char *name;  /* as in --model */
    const char *title; /* in a sentence */
    /* Works on all BLOCK_ROWS rows, so unused ones should be zero. */
    void (*evaluate)(TripletBlock *block);
    double usual_penalty; /* the middle of the range worth trying */
    double usual_norm;    /* of a point; sets the size of a first guess */
    bool kinked;          /* the slope jumps */
    /* SPoSE: only for odd-one-out judgments. Coordinates are not negative, similarity is their dot product,
     * and they must not be shifted or turned. */
    bool sparse;
} NoiseModel;

/* Of model_lapse: what is added to a separation, and the share of answers that are guesses. */
#define LAPSE_MU 0.05F
#define LAPSE_SHARE 0.1F

extern const NoiseModel model_ckl, model_lapse, model_ste, model_tste, model_gnmds, model_soe, model_spose;

/* All of them, and then NULL. */
extern const NoiseModel *const noise_models[];

/* NULL if there is none of that name. */
const NoiseModel *model_find(const char *name);

static inline bool model_suits(const NoiseModel *model, JudgmentKind kind) {
    return kind == KIND_ODD_ONE_OUT || (kind == KIND_TRIPLET && !model->sparse);
}

/* The squared distance of two rows of `points`; for a sparse model, minus their dot product.
 * NaN if one of them has no position. */
double model_separation(const NoiseModel *model, const Matrix *points, size_t a, size_t b);

typedef struct {
    float loss; /* of one such answer, whatever the row's weight; NaN if an item has no position */
    float apart[EDGE_COUNT], slope[EDGE_COUNT]; /* as in a block; the third is 0 for a triplet */
} RowTerms;

/* Fills terms[0 .. count - 1] for the rows from `first` on. `points` has a row for each item, as in a Fit. */
void model_row_terms(const NoiseModel *model, const Matrix *points, const Triplets *triplets, size_t first,
                     size_t count, RowTerms *terms);
