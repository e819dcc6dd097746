/* Means, spreads and correlations of values that come one at a time, by Welford's (1962) updates, which do
 * not cancel. Start with zeros. */
#pragma once
#include <math.h>

typedef struct {
    double count, mean, squares; /* the squares are of distances from the mean */
} Moments;

static inline void moments_add(Moments *moments, double value) {
    const double step = value - moments->mean;
    moments->mean += step / ++moments->count;
    moments->squares += step * (value - moments->mean);
}

/* With the divisor n - 1. */
static inline double moments_deviation(Moments moments) {
    return sqrt(moments.squares / (moments.count - 1));
}

typedef struct {
    Moments x, y;
    double products;
} JointMoments;

/* Passes over a pair with a NaN. */
static inline void joint_add(JointMoments *joint, double x, double y) {
    if (isnan(x) || isnan(y))
        return;
    const double step = x - joint->x.mean;
    moments_add(&joint->x, x);
    moments_add(&joint->y, y);
    joint->products += step * (y - joint->y.mean);
}

/* Pearson's r; NaN if either side does not vary. */
static inline double joint_correlation(JointMoments joint) {
    return joint.products / sqrt(joint.x.squares * joint.y.squares);
}
