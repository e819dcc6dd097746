/* Each block of rows takes three passes: measure the separations, let the model turn them into slopes, and
 * push the slopes back onto the points. All is in single precision but the sum of the losses, whose small
 * changes steer the optimiser. */
#include "embed/objective_sweep.h"

#include "base/simd.h"

#define MAX_LANES 16

/* Constant wherever the compiler can be given a loop of its own for the case. */
typedef struct {
    size_t lanes, vectors; /* per vector, per point */
    bool odd, dot;
} Shape;

typedef struct {
    alignas(64) float of[EDGE_COUNT][BLOCK_ROWS * MAX_LANES];
} Terms;

// NOLINTBEGIN(readability-duplicate-include)
#define LANES 2
#include "embed/objective_lanes.h"
#define LANES 4
#include "embed/objective_lanes.h"
#define LANES 8
#include "embed/objective_lanes.h"
#define LANES 16
#include "embed/objective_lanes.h"
// NOLINTEND(readability-duplicate-include)

#define FOR_LANES(lanes, name, ...)                                                                          \
    ((lanes) == 2   ? name##2(__VA_ARGS__)                                                                   \
     : (lanes) == 4 ? name##4(__VA_ARGS__)                                                                   \
     : (lanes) == 8 ? name##8(__VA_ARGS__)                                                                   \
                    : name##16(__VA_ARGS__))

size_t sweep_stride(size_t dims) {
    return dims <= 2 ? 2 : dims <= 4 ? 4 : dims <= 8 ? 8 : (dims + MAX_LANES - 1) / MAX_LANES * MAX_LANES;
}

/* Adding neighbours until one is left needs fewer shuffles than summing each row's vector by itself. */
SIMD_INLINE void add_up(float *terms, size_t lanes, float *sums) {
#pragma GCC unroll 4
    for (size_t left = lanes / 2; left > 0; left /= 2) {
        float *halved = left > 1 ? terms : sums;
#pragma omp simd
        for (size_t i = 0; i < left * BLOCK_ROWS; i++)
            halved[i] = terms[2 * i] + terms[2 * i + 1];
    }
}

SIMD_INLINE double sweep_shaped(const Sweep *sweep, size_t first, size_t end, float *pulls, Shape shape) {
    TripletBlock block = {.dims = sweep->dims, .odd_one_out = shape.odd, .smoothing = sweep->smoothing};
    const Edge last = shape.odd ? WINNER_LOSER : HEAD_LOSER;
    Terms terms;
    double losses[MAX_LANES] = {0};
    for (; first < end; first += BLOCK_ROWS) {
        const Triplet *rows = sweep->triplets->rows + first;
        const float *weights = sweep->triplets->weights + first;
        const size_t count = MIN(BLOCK_ROWS, end - first);
        float padded[BLOCK_ROWS];
        if (count < BLOCK_ROWS) {
            for (Edge edge = 0; edge <= last; edge++)
                memset(terms.of[edge], 0, BLOCK_ROWS * shape.lanes * sizeof(float));
            memset(padded, 0, sizeof padded);
            weights = memcpy(padded, weights, count * sizeof(float));
        }
        FOR_LANES(shape.lanes, measure, sweep->points, shape, rows, count, &terms);
        for (Edge edge = 0; edge <= last; edge++)
            add_up(terms.of[edge], shape.lanes, block.apart[edge]);

        sweep->model->evaluate(&block);
        for (size_t i = 0; i < BLOCK_ROWS; i += MAX_LANES)
#pragma omp simd
            for (size_t k = 0; k < MAX_LANES; k++)
                losses[k] += weights[i + k] * block.loss[i + k];
        for (Edge edge = 0; edge <= last; edge++)
#pragma omp simd
            for (size_t i = 0; i < BLOCK_ROWS; i++)
                block.slope[edge][i] *= weights[i];

        for (size_t at = 0; at < shape.vectors * shape.lanes; at += shape.lanes)
            FOR_LANES(shape.lanes, push_back, sweep->points + at, pulls + at, shape, rows, count, &block);
    }
    double loss = 0;
    for (size_t k = 0; k < MAX_LANES; k++)
        loss += losses[k];
    return loss;
}

SIMD_INLINE double sweep_sized(const Sweep *sweep, size_t first, size_t end, float *pulls, bool odd,
                               bool dot) {
    const size_t stride = sweep_stride(sweep->dims);
    switch (stride) {
    case 2:
        return sweep_shaped(sweep, first, end, pulls, (Shape){2, 1, odd, dot});
    case 4:
        return sweep_shaped(sweep, first, end, pulls, (Shape){4, 1, odd, dot});
    case 8:
        return sweep_shaped(sweep, first, end, pulls, (Shape){8, 1, odd, dot});
    case 16:
        return sweep_shaped(sweep, first, end, pulls, (Shape){16, 1, odd, dot});
    default:
        return sweep_shaped(sweep, first, end, pulls, (Shape){16, stride / 16, odd, dot});
    }
}

SIMD_DISPATCH double sweep_rows(const Sweep *sweep, size_t first, size_t end, float *pulls) {
    if (sweep->triplets->kind == KIND_TRIPLET)
        return sweep_sized(sweep, first, end, pulls, false, false);
    return sweep->model->sparse ? sweep_sized(sweep, first, end, pulls, true, true)
                                : sweep_sized(sweep, first, end, pulls, true, false);
}
