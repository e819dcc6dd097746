/* Counts or amounts of parts, each column as z-scores over all the table's rows. */
#include "features/feature_table.h"
#include "features/kinds.h"
#include "stats/moments.h"

#include <math.h>

#define LEAST_DEVIATION 1e-5 /* so that a part that nothing has stays at zero */

Features *features_parts(const FeatureRequest *request, GError **error) {
    Features *features = feature_table_numbers(request->path, NULL, request->encoding, error);
    const Matrix *values = features ? features->values : NULL;
    for (size_t k = 0; values && k < values->cols; k++) {
        Moments moments = {0};
        for (size_t i = 0; i < values->rows; i++)
            moments_add(&moments, matrix_row(values, i)[k]);
        const double deviation = fmax(moments_deviation(moments), LEAST_DEVIATION);
        for (size_t i = 0; i < values->rows; i++)
            matrix_row(values, i)[k] = (matrix_row(values, i)[k] - moments.mean) / deviation;
    }
    return features;
}
