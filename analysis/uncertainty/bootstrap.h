/* Confidence regions for the items' positions, from refits of resampled participants or questions. */
#pragma once
#include "stats/runs.h"
#include "uncertainty/units.h"

#define BOOTSTRAP_DEFAULT_REPLICATES 200
#define BOOTSTRAP_MAX_NUMBERS 100000000 /* items x dims x replicates; each takes 8 bytes */

typedef struct {
    UnitKind unit; /* questions where participants are unknown or very few */
    size_t units, replicates;
    DesignEffect runs;   /* what the order of answers without ids shows; already in the covariances */
    Matrix *covariances; /* a row of dims x dims for each item; NaN for one that has no region */
    double *df;          /* the degrees of freedom of each item's covariance */
    size_t dims;
    double relative_error; /* root mean square, of the items' errors over their distances from the centre */
} Bootstrap;

/* An item in fewer answers gets no region. Many places satisfy so few answers, and refits that set out from
 * one of them stay there, however the answers are weighted. */
size_t bootstrap_least_answers(size_t dims);

/* Fails for a sparse model. */
G_GNUC_WARN_UNUSED_RESULT bool bootstrap_suits(const NoiseModel *model, GError **error);

/* `points` is the fit to the rows that the filter takes. The regions are for its frame: they say where an
 * item lies once the true map is shifted, turned and scaled to match. The model must suit. */
Bootstrap *bootstrap_run(const Judgments *judgments, RowFilter filter, const Matrix *points,
                         size_t replicates, const Refits *refits, GError **error);
void bootstrap_free(Bootstrap *bootstrap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bootstrap, bootstrap_free)

/* The 95% region for `dims` of an item's coordinates reaches this Mahalanobis distance. NaN if too few
 * units saw the item. */
double bootstrap_radius(const Bootstrap *bootstrap, size_t item, size_t dims);

/* The 95% region in the plane of the first two dimensions, of which there must be two. */
typedef struct {
    double major, minor; /* half axes */
    double angle;        /* of the major axis, in radians from the first dimension towards the second */
} Ellipse;

Ellipse bootstrap_ellipse(const Bootstrap *bootstrap, size_t item);
