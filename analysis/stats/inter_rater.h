/* How well raters agree on a checklist. */
#pragma once
#include "base/names.h"
#include "io/frame.h"
#include "stats/moments.h"

typedef struct {
    uint32_t all, by_first; /* by any rater, and by rater 0 */
} Ticks;

/* One rating for each rater of each item. */
typedef struct {
    Names *items, *raters, *features;
    Names *ignored; /* columns of words */
    size_t count;
    uint32_t *item, *rater;
    GArray *ticks; /* a Ticks for each feature of each item in turn */
    double *total;
    Moments *by_item;          /* of the totals */
    size_t excluded, repeated; /* rows left out; of a rater's ratings of one item, the first counts */
} Checklist;

/* The frame has `item`, `participant` (or `rater`), and features of 0 and 1, a blank being 0, or `total`, or
 * both. Rows marked `excluded` are left out unless `keep_excluded`. */
Checklist *checklist_new(const Frame *frame, bool keep_excluded, GError **error);
void checklist_free(Checklist *checklist);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checklist, checklist_free)

typedef struct {
    double single, mean; /* of one rater's total, and of the mean of as many as an item usually has */
} Intraclass;

/* ICC(1) and ICC(1, k) of Shrout & Fleiss (1979), for which each item may have its own raters. */
Intraclass checklist_intraclass(const Checklist *checklist);

typedef struct {
    double ticked, agreement; /* shares: of ratings, and of pairs of ratings of an item */
    double kappa;             /* Cohen's for two raters, Fleiss's for more */
} FeatureAgreement;

/* Over the items that have several ratings. */
FeatureAgreement checklist_feature(const Checklist *checklist, size_t feature);

typedef struct {
    size_t count;
    double r, low, high, p; /* with Fisher's 95% interval */
    double difference;      /* the mean of x - y */
} RaterPair;

/* Pearson's correlation over the places where neither is NaN. */
RaterPair rater_pair(const double *x, const double *y, size_t count);
