/* An accuracy with its interval. */
#pragma once
#include "embed/accuracy.h"

typedef struct {
    Accuracy accuracy;
    size_t questions; /* distinct ones among the scored rows */
    double low, high; /* 95% interval; NaN with fewer than two questions */
} Score;

/* The 95% interval of an accuracy over so many questions, kept within 0 and 1. With every answer right, or
 * none, there is no spread to go by, so the exact binomial bound stands in for `half_width`. */
void score_bounds(double accuracy, double half_width, size_t questions, double *low, double *high);

/* Answers to one question are right or wrong together, so the interval is that of estimate_ratio over
 * questions, not rows. */
Score score_measure(const NoiseModel *model, const Matrix *points, const Judgments *judgments,
                    RowFilter filter);

/* The model's mean loss over the answers whose items have a position; NaN if there are none. */
double score_loss(const NoiseModel *model, const Matrix *points, const Judgments *judgments,
                  RowFilter filter);
