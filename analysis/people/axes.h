/* Tests whether participants stretch the group's map differently, and finds the directions in which they do.
 * As in INDSCAL (Carroll & Chang 1970), these are fixed by the differences between people, and need not be
 * the principal axes. Differences in how noisy people are do not count. */
#pragma once
#include "people/contrasts.h"

#define AXES_SIGNIFICANCE 0.05

/* The map has 2 dimensions or more. Returns orthonormal axes, one in each row: the map's own unless *p_value,
 * of the test that nobody differs, is significant. */
Matrix *axes_find(const Contrasts *contrasts, double *p_value);

/* Turns orthonormal `axes` to the nearby best ones, without a test. */
void axes_refine(const Contrasts *contrasts, Matrix *axes);
