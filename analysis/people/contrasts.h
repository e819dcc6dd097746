/* What an answer says about the space in which a participant judges. With W and L the squared distances from
 * the head to the winner and the loser, each axis weighted as that person weights it, they give it with
 *     P = 1 / (1 + exp(-acuity * lead))        lead = (L - W) / (CONTRAST_FLOOR + L + W) ^ exponent
 * An exponent of 0 is STE, 0.5 is close to the difference of the distances, and 1 to their ratio. So one rule
 * serves maps of every noise model, some of which have no probabilities of their own. */
#pragma once
#include "base/matrix.h"
#include "people/panel.h"

#include <math.h>

#define CONTRAST_MAX_DIMS 16
#define CONTRAST_RUN 64
#define CONTRAST_FLOOR 0.1 /* distances this small are mostly the map's own error */

typedef struct {
    const Panel *panel;
    const Matrix *points; /* with a root mean squared norm of 1 */
    double exponent;
} Contrasts;

/* A run of one member's answers, laid out for vector code. */
typedef struct {
    size_t count;
    double to_winner[CONTRAST_MAX_DIMS][CONTRAST_RUN],
        to_loser[CONTRAST_MAX_DIMS][CONTRAST_RUN]; /* from the head */
    double lead[CONTRAST_RUN];
    double total[CONTRAST_RUN]; /* the bracket, where negative weights count as 0 */
    double scale[CONTRAST_RUN]; /* the factor that it puts on L - W */
} ContrastRun;

/* Borrows both, and chooses the exponent that fits the answers best. */
Contrasts contrasts_choose(const Panel *panel, const Matrix *points);

/* For up to CONTRAST_RUN of the member's answers from number `first` on, all of whose items must be placed.
 * NULL `weights` are all 1. */
void contrasts_measure(const Contrasts *contrasts, const Member *member, size_t first, const double *weights,
                       ContrastRun *run);

/* The most likely acuity of somebody whose answers have these leads. */
double contrast_acuity(const double *leads, size_t count);

static inline double logistic(double x) {
    return 1 / (1 + exp(-x));
}
