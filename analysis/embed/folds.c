#include "embed/folds.h"

#include "base/rng.h"

#define MOST_HELD_OUT 200000

Folds *folds_new(const Triplets *triplets, GHashTable *eligible, uint64_t seed) {
    Folds *folds = g_new0(Folds, 1);
    const bool split_once = triplets->count > FOLDS_SPLIT_ONCE_ROWS;
    const size_t shares = split_once ? FOLDS * MAX(FOLDS, triplets->count / MOST_HELD_OUT) : FOLDS;
    folds->triplets = triplets;
    folds->fits = split_once ? 1 : FOLDS;
    for (size_t fit = 0; fit < folds->fits; fit++) {
        folds->training[fit] = *triplets;
        folds->training[fit].weights = g_memdup2(triplets->weights, triplets->count * sizeof(float));
    }
    for (size_t fold = 0; fold < FOLDS; fold++)
        folds->held_out[fold] = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t row = 0; row < triplets->count; row++) {
        const uint64_t key = triplet_key(triplets->kind, triplets->rows[row]);
        Rng rng = rng_stream(seed, key);
        const size_t fold = rng_below(&rng, shares);
        if (fold >= FOLDS || (eligible && !g_hash_table_contains(eligible, GSIZE_TO_POINTER(key))))
            continue;
        Triplets *training = &folds->training[fold % folds->fits];
        training->total -= training->weights[row];
        training->weights[row] = 0;
        g_array_append_val(folds->held_out[fold], row);
    }
    return folds;
}

void folds_free(Folds *folds) {
    if (!folds)
        return;
    for (size_t fold = 0; fold < FOLDS; fold++) {
        g_free(folds->training[fold].weights);
        g_array_unref(folds->held_out[fold]);
    }
    g_free(folds);
}
