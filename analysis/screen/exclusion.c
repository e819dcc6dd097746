#include "screen/exclusion.h"

#include <math.h>

void conduct_add_time(Conduct *conduct, Role role, double rt_ms) {
    if (role != ROLE_CHECK && role != ROLE_PRACTICE && isfinite(rt_ms) && rt_ms >= 0) {
        conduct->rt_sum_ms += rt_ms;
        conduct->rt_count++;
    }
}

double conduct_mean_rt(const Conduct *conduct) {
    return conduct->rt_count ? conduct->rt_sum_ms / conduct->rt_count : NAN;
}

bool conduct_too_fast(const Conduct *conduct, double min_mean_rt_ms) {
    return conduct_mean_rt(conduct) < min_mean_rt_ms;
}

bool threshold_read(const char *name, const char *typed, double *ms, GError **error) {
    char *end;
    *ms = g_ascii_strtod(typed, &end);
    return (end > typed && !*end && (*ms == 0 || (*ms >= LEAST_THRESHOLD_MS && *ms <= MOST_THRESHOLD_MS))) ||
           tercet_fail(error, TERCET_ERROR_USAGE, "%s must be 0, or from %d to %d milliseconds, not \"%s\"",
                       name, LEAST_THRESHOLD_MS, MOST_THRESHOLD_MS, typed);
}
