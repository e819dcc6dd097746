/* How well an embedding predicts triplet judgments. */
#pragma once
#include "embed/model.h"

/* An answer's score: 1 if the chosen pair is the closest, with ties shared out. `third` is infinite where
 * there are two options. Separations tie if they differ by rounding alone, in numbers of about `size`. */
static inline double accuracy_hit(double chosen, double second, double third, double size) {
    static const double shares[2][3] = {{0, 0, 0}, {1, 1.0 / 2, 1.0 / 3}}; /* [is closest][others as close] */
    const double tie = 1e-12 * size;
    return shares[MIN(second, third) >= chosen - tie][(second <= chosen + tie) + (third <= chosen + tie)];
}

/* That score for a row of three items, or NaN if one of them has no position. */
double accuracy_of_row(const NoiseModel *model, const Matrix *points, JudgmentKind kind, const Judgment *row);

typedef struct {
    size_t rows;     /* scored */
    size_t unplaced; /* not scored, because one of their items has no position */
    double accuracy; /* share whose chosen pair is the closest, ties shared out; NaN if rows is 0 */
} Accuracy;

/* Row i of `points` is item i. Items past its end, or with NaN, have no position. Closeness is the model's
 * own, which is distance for all but a sparse one. */
Accuracy accuracy_under(const NoiseModel *model, const Matrix *points, const Judgments *judgments,
                        RowFilter filter);

/* The same by distance. */
Accuracy accuracy_measure(const Matrix *points, const Judgments *judgments, RowFilter filter);
