/* What a file without participant ids still shows of differences between people. One person's answers
 * usually stand together, so if people differ, an item's residuals add up to more within a run of
 * consecutive rows than independent answers allow. docs/uncertainty.md has the method. */
#pragma once
#include "base/matrix.h"

/* Few, so that they cut through few people's answers. */
#define RUN_COUNT 6

/* How much less is known of an estimate because one person's answers go together. */
typedef struct {
    double factor;  /* on the variance; at least 1 */
    double freedom; /* degrees of it, for Student's t; infinite where the factor is 1 */
} DesignEffect;

typedef struct Runs Runs;

/* For so many answers in all, about items that have `dims` coordinates. */
Runs *runs_new(size_t answers, size_t items, size_t dims);
void runs_free(Runs *runs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runs, runs_free)

/* The number of a run's first answer; for RUN_COUNT, one past the last of all. */
static inline size_t runs_first(size_t answers, size_t run) {
    return (run * answers + RUN_COUNT - 1) / RUN_COUNT;
}

/* `slope` is that of one answer's fitted loss by the coordinates of one of its items. Answers are numbered
 * from 0 in the order of the file. */
void runs_add(Runs *runs, size_t answer, size_t item, const double *slope);

/* One effect for all items. Its factor is 1 unless the runs differ beyond chance, so the order of independent
 * answers seldom matters. It is also 1 for a file that is sorted by item or by answer. */
DesignEffect runs_effect(const Runs *runs);
