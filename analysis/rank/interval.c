#include "rank/interval.h"

#include "rank/prior.h"
#include "rank/raters.h"
#include "rank/variance.h"
#include "stats/distributions.h"

#include <math.h>

enum { MAX_EXACT_NODES = 1000 };
/* From here on, Student's t is the normal to about one part in a thousand. */
#define NORMAL_FREEDOM 1000.0
#define NORMAL_REACH 1.959963984540054

double interval_reach(double freedom) {
    return freedom < NORMAL_FREEDOM ? t_quantile(0.975, freedom) : NORMAL_REACH;
}

/* So that items with the same record tie. Adding 0 turns -0 into 0. */
static double rounded(double value) {
    return round(value * 1e6) / 1e6 + 0.0;
}

Interval *interval_scores(const Scale *scale) {
    const size_t n = scale->graph->nodes;
    g_autofree double *variance = g_new(double, n);
    g_autoptr(Scale) centre = prior_posterior_mean(scale);
    if (n > MAX_EXACT_NODES || !variance_exact(centre, variance))
        variance_sampled(centre, variance);
    g_autofree DesignEffect *effects = raters_design_effects(scale);
    Interval *estimates = g_new(Interval, n);
    for (size_t i = 0; i < n; i++) {
        const double score = scale->score[i], mean = centre->score[i];
        const double reach = interval_reach(effects[i].freedom) * sqrt(effects[i].factor * variance[i]);
        estimates[i] = (Interval){rounded(score), rounded(fmin(mean - reach, score)),
                                  rounded(fmax(mean + reach, score))};
    }
    return estimates;
}
