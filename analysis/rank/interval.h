/* Estimates with 95% intervals. */
#pragma once
#include "rank/scale.h"

typedef struct {
    double value, low, high;
} Interval;

/* Standard errors from an estimate to the end of its interval; `freedom` may be infinite. */
double interval_reach(double freedom);

/* One Interval for each node of a fitted scale, rounded to six decimals. Free them with g_free. */
Interval *interval_scores(const Scale *scale);
