#include "embed/objective.h"

#include "embed/objective_sweep.h"

/* Rows are split into parts by their number alone, and the parts are added in order, so threads change no
 * bit. */
#define MAX_PARTS 16
#define LEAST_PART_ROWS 50000
/* With fewer, clearing and adding a part's pulls would cost more than its rows. */
#define LEAST_PART_ROWS_PER_POINT 16
#define ALIGNMENT 64

struct Objective {
    Sweep sweep;
    double penalty;
    size_t parts, threads;
    size_t size;           /* of the points, in floats */
    float *points, *pulls; /* pulls has `size` floats for each part */
};

Objective *objective_new(const Triplets *triplets, const NoiseModel *model, size_t dims, double penalty) {
    const size_t line = ALIGNMENT / sizeof(float);
    const size_t size = (triplets->points * sweep_stride(dims) + line - 1) / line * line;
    const size_t part_rows = MAX(LEAST_PART_ROWS, LEAST_PART_ROWS_PER_POINT * triplets->points);
    size_t parts = 1;
    while (parts < MAX_PARTS && 2 * parts * part_rows <= triplets->count)
        parts *= 2;
    float *memory = g_aligned_alloc0((1 + parts) * size, sizeof(float), ALIGNMENT);
    Objective *objective = g_new(Objective, 1);
    *objective =
        (Objective){{triplets, model, dims, 0, memory}, penalty, parts, 1, size, memory, memory + size};
    return objective;
}

void objective_free(Objective *objective) {
    if (objective)
        g_aligned_free(objective->points);
    g_free(objective);
}

void objective_use_threads(Objective *objective, size_t threads) {
    objective->threads = CLAMP(threads, 1, objective->parts);
}

void objective_smooth(Objective *objective, double smoothing) {
    objective->sweep.smoothing = (float)smoothing;
}

static double sweep_part(const Objective *objective, size_t part) {
    const size_t count = objective->sweep.triplets->count, parts = objective->parts;
    float *pulls = memset(objective->pulls + part * objective->size, 0, objective->size * sizeof(float));
    return sweep_rows(&objective->sweep, count * part / parts, count * (part + 1) / parts, pulls);
}

/* Leaves the summed pulls in the first part's place. */
static double summed_loss(const Objective *objective) {
    if (objective->parts == 1)
        return sweep_part(objective, 0);
    double losses[MAX_PARTS] = {0};
#pragma omp parallel for schedule(dynamic) num_threads(objective->threads)
    for (size_t part = 0; part < objective->parts; part++)
        losses[part] = sweep_part(objective, part);
    for (size_t part = 1; part < objective->parts; part++) {
        losses[0] += losses[part];
#pragma omp simd
        for (size_t i = 0; i < objective->size; i++)
            objective->pulls[i] += objective->pulls[part * objective->size + i];
    }
    return losses[0];
}

/* Added to a sparse model's coordinates, whose products would otherwise shrink into slow subnormal numbers.
 */
#define SPARSE_FLOOR 1e-12

ObjectiveValue objective_evaluate(Objective *objective, const double *coordinates, double *gradient) {
    const Sweep *sweep = &objective->sweep;
    const size_t count = sweep->triplets->points, dims = sweep->dims, stride = sweep_stride(dims);
    const bool sparse = sweep->model->sparse;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < dims; k++) {
            const double x = coordinates[i * dims + k];
            objective->points[i * stride + k] = (float)(sparse ? x * x + SPARSE_FLOOR : x);
        }
    }
    const double per_row = 1 / sweep->triplets->total, per_point = objective->penalty / count;
    const double loss = per_row * summed_loss(objective);
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double norm = 0;
        for (size_t k = 0; k < dims; k++) {
            const double x = coordinates[i * dims + k], pull = per_row * objective->pulls[i * stride + k];
            norm += x * x;
            gradient[i * dims + k] = 2 * ((sparse ? pull * x : pull) + per_point * x);
        }
        squares += norm;
    }
    return (ObjectiveValue){loss, loss + per_point * squares};
}
