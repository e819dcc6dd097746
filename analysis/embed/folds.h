/* Splits triplets for cross-validation. All answers to one question, whichever option won, fall in one fold,
 * so no fit is scored on a question that it has seen. */
#pragma once
#include "embed/triplets.h"

#define FOLDS 5
/* A set of more rows is split once: a fifth, or about 200,000 rows if that is less, is held out in FOLDS
 * parts, and one fit to the rest is scored on all of them. */
#define FOLDS_SPLIT_ONCE_ROWS 150000

typedef struct {
    const Triplets *triplets;
    size_t fits;              /* FOLDS or 1; fold f is scored on fit f % fits */
    Triplets training[FOLDS]; /* for each fit; shares the rows of `triplets` */
    GArray *held_out[FOLDS];  /* of uint32_t row numbers */
} Folds;

/* Borrows the triplets. Unless `eligible` is NULL, only the questions whose keys it has are held out. */
Folds *folds_new(const Triplets *triplets, GHashTable *eligible, uint64_t seed);
void folds_free(Folds *folds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folds, folds_free)
