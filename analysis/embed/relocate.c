#include "embed/relocate.h"

#include "base/simd.h"

#define STRAY_ERRORS 1.0 /* standard errors by which a stray's mean loss is above that of all */
/* A block's rows are places to try: first between partners, and then ever closer around the best. */
#define STAGES 4
#define FIRST_REACH 0.5

typedef struct {
    const Triplets *triplets;
    const NoiseModel *model;
    const Matrix *points;
    uint32_t point;
    GArray *rows; /* of uint32_t: those that it is in */
} Stray;

static void row_members(Triplet row, uint32_t members[3]) {
    members[0] = row.head;
    members[1] = row.winner;
    members[2] = row.loser;
}

static const double *random_partner(const Stray *stray, Rng *rng) {
    uint32_t members[3];
    row_members(stray->triplets->rows[g_array_index(stray->rows, uint32_t, rng_below(rng, stray->rows->len))],
                members);
    const size_t place = rng_below(rng, 3);
    return matrix_row(stray->points, members[members[place] == stray->point ? (place + 1) % 3 : place]);
}

/* `places` is dims x BLOCK_ROWS. */
SIMD_INLINE void measure(const Stray *stray, const float *places, uint32_t a, uint32_t b, float *apart) {
    const bool moves = a == stray->point || b == stray->point;
    const float fixed = moves ? 0 : (float)matrix_squared_distance(stray->points, a, b);
    for (size_t i = 0; i < BLOCK_ROWS; i++)
        apart[i] = fixed;
    for (size_t k = 0; moves && k < stray->points->cols; k++) {
        const float other = (float)matrix_row(stray->points, a == stray->point ? b : a)[k];
#pragma omp simd
        for (size_t i = 0; i < BLOCK_ROWS; i++)
            apart[i] += (places[k * BLOCK_ROWS + i] - other) * (places[k * BLOCK_ROWS + i] - other);
    }
}

/* Returns the place with the least loss, of all but the first. */
SIMD_DISPATCH static size_t try_places(const Stray *stray, const float *places, float losses[BLOCK_ROWS]) {
    TripletBlock block = {.dims = stray->points->cols,
                          .odd_one_out = stray->triplets->kind == KIND_ODD_ONE_OUT};
    memset(losses, 0, BLOCK_ROWS * sizeof *losses);
    for (size_t r = 0; r < stray->rows->len; r++) {
        const uint32_t number = g_array_index(stray->rows, uint32_t, r);
        const Triplet row = stray->triplets->rows[number];
        measure(stray, places, row.head, row.winner, block.apart[HEAD_WINNER]);
        measure(stray, places, row.head, row.loser, block.apart[HEAD_LOSER]);
        if (block.odd_one_out)
            measure(stray, places, row.winner, row.loser, block.apart[WINNER_LOSER]);
        stray->model->evaluate(&block);
        const float weight = stray->triplets->weights[number];
#pragma omp simd
        for (size_t i = 0; i < BLOCK_ROWS; i++)
            losses[i] += weight * block.loss[i];
    }
    size_t best = 1;
    for (size_t i = 2; i < BLOCK_ROWS; i++)
        best = losses[i] < losses[best] ? i : best;
    return best;
}

/* Place 0 is always where it stands, at `own`. */
static bool relocate(const Stray *stray, double *own, Rng *rng) {
    const size_t dims = stray->points->cols;
    g_autofree float *places = g_new(float, dims *BLOCK_ROWS), *best = g_new0(float, dims);
    float losses[BLOCK_ROWS], least = INFINITY;
    double reach = FIRST_REACH;
    for (size_t stage = 0; stage < STAGES; stage++) {
        for (size_t i = 0; i < BLOCK_ROWS; i++) {
            const double *a = random_partner(stray, rng), *b = random_partner(stray, rng);
            const double share = rng_uniform(rng);
            for (size_t k = 0; k < dims; k++) {
                const double step = share * (a[k] - b[k]);
                places[k * BLOCK_ROWS + i] = (float)(!i      ? own[k]
                                                     : stage ? best[k] + reach * step
                                                             : b[k] + step);
            }
        }
        const size_t found = try_places(stray, places, losses);
        for (size_t k = 0; losses[found] < least && k < dims; k++)
            best[k] = places[k * BLOCK_ROWS + found];
        least = MIN(least, losses[found]);
        reach /= stage ? 2 : 1;
    }
    /* Less than this is only the slack that the fit's tolerance and penalty leave. */
    const bool moves = least < losses[0] - 1;
    for (size_t k = 0; moves && k < dims; k++)
        own[k] = best[k];
    return moves;
}

/* For each point, an empty list if it is a stray, or else NULL. */
static GArray **find_strays(const Triplets *triplets, const NoiseModel *model, const Matrix *points) {
    g_autofree uint32_t *same = g_new(uint32_t, triplets->points);
    for (uint32_t point = 0; point < triplets->points; point++)
        same[point] = point;
    Triplets by_point = *triplets;
    by_point.item_of = same;
    g_autofree double *loss = g_new0(double, triplets->points), *weight = g_new0(double, triplets->points);
    double mean = 0, square = 0;
    RowTerms terms[BLOCK_ROWS];
    for (size_t row = 0; row < triplets->count; row++) {
        if (row % BLOCK_ROWS == 0)
            model_row_terms(model, points, &by_point, row, MIN(BLOCK_ROWS, triplets->count - row), terms);
        const double one = terms[row % BLOCK_ROWS].loss, times = triplets->weights[row];
        uint32_t members[3];
        row_members(triplets->rows[row], members);
        for (size_t i = 0; i < 3; i++) {
            loss[members[i]] += times * one;
            weight[members[i]] += times;
        }
        mean += times * one / triplets->total;
        square += times * one * one / triplets->total;
    }
    GArray **rows = g_new0(GArray *, triplets->points);
    for (size_t point = 0; point < triplets->points; point++)
        if (loss[point] - mean * weight[point] > STRAY_ERRORS * sqrt((square - mean * mean) * weight[point]))
            rows[point] = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    return rows;
}

size_t relocate_strays(const Triplets *triplets, const NoiseModel *model, Matrix *points, Rng *rng) {
    g_autofree GArray **rows = find_strays(triplets, model, points);
    for (uint32_t row = 0; row < triplets->count; row++) {
        uint32_t members[3];
        row_members(triplets->rows[row], members);
        for (size_t i = 0; i < 3; i++)
            if (rows[members[i]] && triplets->weights[row] > 0)
                g_array_append_val(rows[members[i]], row);
    }
    size_t moved = 0;
    for (uint32_t point = 0; point < triplets->points; point++) {
        g_autoptr(GArray) own = rows[point];
        if (own && own->len)
            moved += relocate(&(Stray){triplets, model, points, point, own}, matrix_row(points, point), rng);
    }
    return moved;
}
