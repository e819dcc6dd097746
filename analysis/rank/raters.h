/* What follows from knowing who gave which answers. */
#pragma once
#include "rank/scale.h"
#include "stats/runs.h"

/* What the order of the answers shows, if none of them has a known rater. */
DesignEffect raters_run_effect(const Scale *scale);

/* One for each node of a fitted scale. Free them with g_free. */
DesignEffect *raters_design_effects(const Scale *scale);

typedef struct {
    uint32_t participant;
    size_t answers;
    double left_share;  /* of answers with known sides; NaN if there are none */
    double consistency; /* with the others' scale: about 1 is as it predicts, 0 guessing, less backwards */
    bool outlying;      /* clearly below the median rater, and nearer to guessing than to them */
} Rater;

enum { MIN_RATERS_TO_FLAG = 3 };

/* One Rater for each participant with answers, least consistent first, from a fitted Bradley-Terry scale. */
GArray *raters_assess(const Scale *scale, const Names *participants);
