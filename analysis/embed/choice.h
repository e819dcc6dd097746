/* Chooses the noise model, the dimension and the penalty of a fit by cross-validation. */
#pragma once
#include "embed/choice_loss.h"
#include "embed/fit.h"

/* With fewer distinct answers there is nothing to cross-validate on. */
#define CHOICE_MIN_ROWS 100

/* Settings to try in every combination. Unlike the steps of a search, none depends on another. */
typedef struct {
    GPtrArray *models; /* of NoiseModel; NULL for all that suit the judgments */
    GArray *dims;      /* of double, ascending */
    GArray *penalties; /* of double; NULL to find the best for each model and dimension */
} Grid;

typedef struct {
    const NoiseModel *model; /* NULL to choose */
    size_t dims;             /* 0 to choose */
    double penalty;          /* NaN to choose; otherwise the model must be given */
    uint64_t seed;
    size_t threads; /* 0 for all cores; the result does not depend on it */
    const atomic_bool *stop;
    /* Called often and from any thread, unless NULL, with the setting that is being tried. */
    void (*progress)(void *user, size_t trial, const FitOptions *setting);
    void *user;
    const Grid *grid; /* in place of the search, and of `model`, `dims` and `penalty`; or NULL */
    Shards *shards;   /* a grid is shared out among them, and a search is common to them; or NULL */
} ChoiceOptions;

/* One setting and how it did. */
typedef struct {
    const NoiseModel *model;
    size_t dims;
    double penalty;
    HeldOut held_out;
    /* The folds' fits, with a row for each item; from a tape or a grid, only the first. */
    Matrix *maps[FOLDS];
} Candidate;

typedef struct {
    const NoiseModel *model;
    size_t dims;
    double penalty;
    bool too_few; /* answers to choose by, so what was open is the crowd kernel, 2-D and the usual penalty */
    /* The rest is empty unless there was a search. */
    GPtrArray *by_model;                   /* of Candidate: each model that was tried, at its best */
    GPtrArray *by_dims;                    /* of Candidate: the chosen model, by ascending dimension */
    const Candidate *chosen, *lowest_loss; /* among those */
    bool beats_guessing;
    size_t trials, fits_per_trial;
} Choice;

/* Takes the lowest dimension whose loss is within one standard error of the lowest. Only the rows that the
 * filter takes are read. Thread-safe; does no I/O. */
Choice *choice_make(const Judgments *judgments, RowFilter filter, const ChoiceOptions *options,
                    GError **error);
void choice_free(Choice *choice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Choice, choice_free)
