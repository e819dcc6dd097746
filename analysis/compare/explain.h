/* Regressions of every dimension of one space on the coordinates of others. */
#pragma once
#include "stats/least_squares.h"

#include <stdint.h>

#define MAX_TERMS 512

/* A column of ones, the standardised columns of `scores`, and their products of up to `order` factors.
 * The order is lowered, as far as 1, until there are at most MAX_TERMS and two rows are left to spare. */
Matrix *design_with_products(const Matrix *scores, size_t order);

/* A column of ones and the standardised columns of each of the `count` parts, which have `rows` rows. */
Matrix *design_additive(const Matrix *const *parts, size_t count, size_t rows);

typedef struct {
    Qr *qr;
    Matrix *targets, *fitted; /* centred */
    Matrix *held_out;         /* each item as predicted by a fit to the others */
    double *errors;           /* for each item, its squared distance from that prediction */
    double total;             /* the targets' sum of squares */
    /* The share of it that is fitted. This is also the Procrustes r2 of `fitted` and `targets`, since
     * fitted' targets = fitted' fitted, whose singular values sum to its trace. */
    double r2;
    double held_out_r2; /* 1 - sum(errors) / total, which is negative if the mean predicts better */
} Explanation;

/* The design has at least two rows, and starts with its column of ones. */
Explanation *explanation_new(const Matrix *design, const Matrix *targets);
void explanation_free(Explanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)

/* held_out_r2 of one dimension. */
double explanation_held_out_r2(const Explanation *explanation, size_t dimension);

/* The p of r2, from shuffling the items and fitting again. */
double explanation_permutation_p(const Explanation *explanation, size_t permutations, uint64_t seed);

/* The full account of one dimension: coefficients, t and F. Fails as least_squares_fit does. */
LeastSquares *explanation_of_dimension(const Matrix *design, const Matrix *targets, size_t dimension,
                                       GError **error);
