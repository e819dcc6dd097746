/* How far a wrong noise model has bent a map. Refits share the model, so a bootstrap cannot see it, and it
 * does not shrink as the answers grow. */
#pragma once
#include "embed/fit.h"

/* `points` is the fit of the triplets with these options, whose model must not be sparse. Returns, in its
 * frame, how far each item moves when that model gives way to the one under which the answers are likeliest:
 * nowhere, if they are the same. NaN for an item without a position. */
Matrix *distortion_measure(const Triplets *triplets, const Matrix *points, FitOptions options,
                           GError **error);

/* Adds the moves' squares to the items' covariances (a row of dims x dims for each, or NaN), less the part
 * that chance would give. */
void distortion_widen(const Matrix *moves, Matrix *covariances);
