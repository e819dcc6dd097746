/* The steps of the search in choice.c: cross-validates one setting, or finds its best penalty. */
#pragma once
#include "embed/choice.h"

/* Differences in held-out loss below this are within the precision of the fits. */
#define CHOICE_LEAST_GAIN 2e-4

typedef struct {
    const Folds *folds;
    const ChoiceOptions *options;
    size_t trials;
    GError *error; /* once set, further trials do nothing and have an infinite loss */
} Trials;

/* Each fold starts from its own map in `from`, if that is not NULL, so none learns of its held-out rows. */
Candidate *trial_run(Trials *trials, const NoiseModel *model, size_t dims, double penalty,
                     const Candidate *from);

/* Steps the penalty of `start`, which it takes over, for as long as that helps, unless one was given. */
Candidate *trial_tune(Trials *trials, Candidate *start);

/* The same, but only downward, which is the way that it moves when dimensions are taken away. */
Candidate *trial_ease(Trials *trials, Candidate *start);

/* A model's first candidate, which owes nothing to any other. */
Candidate *trial_cold(Trials *trials, const NoiseModel *model);

/* n items span n - 1 dimensions. */
size_t most_dims(const Trials *trials);
/* The next dimension of a climb. */
size_t rung_above(const Trials *trials, size_t dims);

/* The nearest of ..., 0.1, 0.2, 0.5, 1, 2, 5, ... */
double penalty_rounded(double penalty);

/* Makes it if it is NULL. */
void candidate_carry(Tape *tape, Candidate **candidate, size_t items);

/* Candidates are counted references. */
void candidate_release(void *candidate);
