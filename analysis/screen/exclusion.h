/* Who is left out of an analysis, and why. */
#pragma once
#include "base/error.h"
#include "base/judgments.h"

#define DEFAULT_MIN_MEAN_RT_MS 1500
/* Besides 0, for no rule. Anything less is a slip: seconds, or a thousands mark. */
enum { LEAST_THRESHOLD_MS = 50, MOST_THRESHOLD_MS = 600000 };

/* Reads a threshold as somebody typed it for the option `name`. */
G_GNUC_WARN_UNUSED_RESULT bool threshold_read(const char *name, const char *typed, double *ms,
                                              GError **error);

/* What the rules need to know of one participant. */
typedef struct {
    double rt_sum_ms;
    uint32_t rt_count;
} Conduct;

/* Checks are easy and practice is slow, so their times are ignored, as are missing (NaN) and negative ones.
 */
void conduct_add_time(Conduct *conduct, Role role, double rt_ms);
/* NaN if no time is known. */
double conduct_mean_rt(const Conduct *conduct);
/* A threshold of 0 excludes nobody, and neither does a lack of times. */
bool conduct_too_fast(const Conduct *conduct, double min_mean_rt_ms);
