/* Whether people favour one side of the screen. */
#pragma once
#include "rank/interval.h"

typedef struct {
    size_t answers, left; /* with known sides; those won by the left item */
    Interval log_odds;    /* of choosing the left of two equal items; NaN without such answers */
} SideBias;

/* Fits the bias together with Bradley-Terry scores, so that good items that are often on the left do not
 * pass for one. `plain` is the fit without it, to the same rows. */
G_GNUC_WARN_UNUSED_RESULT bool side_bias_fit(const Judgments *judgments, RowFilter filter, const Scale *plain,
                                             SideBias *bias, GError **error);
