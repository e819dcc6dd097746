/* How much weight each participant gives each axis of the group's map, and clusters of people who weight them
 * alike. A weight multiplies squared differences along its axis, and the map itself has weights of 1. A
 * person's weights average 1 over the axes' shares of the variance, since overall size is acuity. */
#pragma once
#include "embed/fit.h"
#include "people/axes.h"

typedef struct {
    double p_value;      /* of the test that nobody differs; NaN if the answers are too few to make it */
    Matrix *axes;        /* a row for each axis, the widest first: its direction in the map's coordinates */
    Matrix *shares;      /* 1 x axes: of the map's variance */
    Matrix *spread;      /* 1 x axes: the standard deviation of people's true weights */
    Matrix *estimates;   /* members x axes, shrunk towards the group; never towards a cluster */
    Matrix *errors;      /* members x axes: standard errors, with those of the map and the axes */
    Matrix *centres;     /* clusters x axes, the largest cluster first */
    Matrix *memberships; /* members x clusters: probabilities */
} AxisWeights;

/* `points` is a centred map of distances with 2 to CONTRAST_MAX_DIMS columns, and the panel has two members
 * or more. The filter and the options are those of the map's fit. After `stop`, a result is unfinished. */
AxisWeights *axis_weights_estimate(const Panel *panel, RowFilter filter, const Matrix *points,
                                   const FitOptions *options, GError **error);
void axis_weights_free(AxisWeights *weights);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AxisWeights, axis_weights_free)

/* The member's most probable cluster. */
size_t axis_weights_cluster(const AxisWeights *weights, size_t member);
