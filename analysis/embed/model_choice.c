/* Models with a probability. Each gives a pair a similarity k that falls with its separation x, and the pair
 * that was chosen has P = k / (the sum of k over the two or three pairs on offer). The loss is -ln P. */
#include "base/simd.h"
#include "embed/model.h"

#define MU 0.05F

/* The crowd kernel (Tamuz et al. 2011): k = 1 / (mu + x). */
SIMD_INLINE void crowd_kernel(TripletBlock *block, bool odd) {
#pragma omp simd
    for (size_t i = 0; i < BLOCK_ROWS; i++) {
        const float near = MU + block->apart[HEAD_WINNER][i];
        const float second = 1 / (MU + block->apart[HEAD_LOSER][i]);
        const float third = odd ? 1 / (MU + block->apart[WINNER_LOSER][i]) : 0;
        const float rivals = odd ? second + third : second, odds = 1 + near * rivals, p = 1 / odds;
        block->slope[HEAD_WINNER][i] = p * rivals;
        block->slope[HEAD_LOSER][i] = -p * near * second * second;
        if (odd)
            block->slope[WINNER_LOSER][i] = -p * near * third * third;
        block->loss[i] = odds;
    }
#pragma omp simd
    for (size_t i = 0; i < BLOCK_ROWS; i++)
        block->loss[i] = simd_log(block->loss[i]);
}

/* Takes ln(k of a rival / k of the chosen pair) from the rivals' slopes. Leaves the loss, and the slopes by
 * -ln k. */
SIMD_INLINE void softmax(TripletBlock *block, bool odd) {
    float sums[BLOCK_ROWS];
#pragma omp simd
    for (size_t i = 0; i < BLOCK_ROWS; i++) {
        const float a = block->slope[HEAD_LOSER][i], b = odd ? block->slope[WINNER_LOSER][i] : a;
        const float top = simd_positive_part(MAX(a, b));
        float chosen, second, third = 0;
        if (odd) {
            chosen = simd_exp(-top);
            second = simd_exp(a - top);
            third = simd_exp(b - top);
        } else {
            const float lesser = simd_exp(-fabsf(a));
            chosen = a > 0 ? lesser : 1;
            second = a > 0 ? 1 : lesser;
        }
        const float sum = chosen + second + third, share = 1 / sum;
        block->slope[HEAD_WINNER][i] = (second + third) * share;
        block->slope[HEAD_LOSER][i] = -second * share;
        if (odd)
            block->slope[WINNER_LOSER][i] = -third * share;
        block->loss[i] = top;
        sums[i] = sum;
    }
#pragma omp simd
    for (size_t i = 0; i < BLOCK_ROWS; i++)
        block->loss[i] += simd_log(sums[i]);
}

/* STE (van der Maaten & Weinberger 2012) and SPoSE (Hebart et al. 2020): k = exp(-x). */
SIMD_INLINE void exponential_kernel(TripletBlock *block, bool odd) {
    for (int edge = HEAD_LOSER; edge <= (odd ? WINNER_LOSER : HEAD_LOSER); edge++)
#pragma omp simd
        for (size_t i = 0; i < BLOCK_ROWS; i++)
            block->slope[edge][i] = block->apart[HEAD_WINNER][i] - block->apart[edge][i];
    softmax(block, odd);
}

/* t-STE: k = (1 + x / alpha) ^ -((alpha + 1) / 2). */
SIMD_INLINE void student_kernel(TripletBlock *block, bool odd) {
    const float alpha = MAX((float)block->dims - 1, 1), power = (alpha + 1) / 2;
    for (int edge = HEAD_LOSER; edge <= (odd ? WINNER_LOSER : HEAD_LOSER); edge++)
#pragma omp simd
        for (size_t i = 0; i < BLOCK_ROWS; i++)
            block->slope[edge][i] =
                power * simd_log((alpha + block->apart[HEAD_WINNER][i]) / (alpha + block->apart[edge][i]));
    softmax(block, odd);
    for (int edge = HEAD_WINNER; edge <= (odd ? WINNER_LOSER : HEAD_LOSER); edge++)
#pragma omp simd
        for (size_t i = 0; i < BLOCK_ROWS; i++)
            block->slope[edge][i] *= power / (alpha + block->apart[edge][i]);
}

/* k = 1 / (mu + x)^2, but a share of the answers are guesses, so no single one can cost much. */
SIMD_INLINE void lapsing_kernel(TripletBlock *block, bool odd) {
    const float guess = LAPSE_SHARE / (odd ? 3 : 2);
#pragma omp simd
    for (size_t i = 0; i < BLOCK_ROWS; i++) {
        const float near = LAPSE_MU + block->apart[HEAD_WINNER][i];
        const float second = 1 / (LAPSE_MU + block->apart[HEAD_LOSER][i]);
        const float third = odd ? 1 / (LAPSE_MU + block->apart[WINNER_LOSER][i]) : 0;
        const float rivals = second * second + third * third, attentive = 1 / (1 + near * near * rivals);
        const float p = guess + (1 - LAPSE_SHARE) * attentive;
        const float pull = 2 * (1 - LAPSE_SHARE) * attentive * attentive * near / p;
        block->slope[HEAD_WINNER][i] = pull * rivals;
        block->slope[HEAD_LOSER][i] = -pull * near * second * second * second;
        if (odd)
            block->slope[WINNER_LOSER][i] = -pull * near * third * third * third;
        block->loss[i] = p;
    }
#pragma omp simd
    for (size_t i = 0; i < BLOCK_ROWS; i++)
        block->loss[i] = -simd_log(block->loss[i]);
}

SIMD_DISPATCH static void lapse(TripletBlock *block) {
    block->odd_one_out ? lapsing_kernel(block, true) : lapsing_kernel(block, false);
}

SIMD_DISPATCH static void ckl(TripletBlock *block) {
    block->odd_one_out ? crowd_kernel(block, true) : crowd_kernel(block, false);
}

SIMD_DISPATCH static void ste(TripletBlock *block) {
    block->odd_one_out ? exponential_kernel(block, true) : exponential_kernel(block, false);
}

SIMD_DISPATCH static void tste(TripletBlock *block) {
    block->odd_one_out ? student_kernel(block, true) : student_kernel(block, false);
}

const NoiseModel model_ckl = {"ckl", "crowd kernel", ckl, 0.03, 0.5, .kinked = false};
const NoiseModel model_lapse = {
    "lapse", "squared crowd kernel with lapses", lapse, 0.01, 0.5, .kinked = false,
};
const NoiseModel model_ste = {"ste", "stochastic triplet embedding", ste, 0.01, 1, .kinked = false};
/* In 2-D it is the crowd kernel on a scale 1 / sqrt(MU) times as large, and so is its first guess. */
const NoiseModel model_tste = {
    "tste", "t-distributed stochastic triplet embedding", tste, 0.003, 2.236, .kinked = false,
};
const NoiseModel model_spose = {
    "spose", "sparse positive similarity embedding", ste, 0.008, 1, .sparse = true,
};
