#include "uncertainty/split_half.h"

#include "base/rng.h"
#include "stats/moments.h"
#include "stats/procrustes.h"

/* With more items than this, each is paired with so many others, drawn at random. */
#define MAX_PARTNERS 2000

typedef struct {
    const Units *units;
    const Refits *refits;
    double correlations[SPLIT_HALF_SPLITS], r2[SPLIT_HALF_SPLITS];
} Work;

static double apart(const NoiseModel *model, const Matrix *map, size_t a, size_t b) {
    const double separation = model_separation(model, map, a, b);
    return model->sparse ? separation : sqrt(separation);
}

static double distance_correlation(const Work *work, const Matrix *first, const Matrix *second) {
    const Triplets *triplets = work->units->triplets;
    const NoiseModel *model = work->refits->fit.model;
    Rng rng = rng_stream(work->refits->fit.seed, 0);
    JointMoments joint = {0};
    const bool all = triplets->points <= MAX_PARTNERS;
    for (size_t i = 0; i < triplets->points; i++)
        for (size_t k = 0; k < (all ? i : MAX_PARTNERS); k++) {
            const size_t a = triplets->item_of[i],
                         b = triplets->item_of[all ? k : rng_below(&rng, triplets->points)];
            if (a != b)
                joint_add(&joint, apart(model, first, a, b), apart(model, second, a, b));
        }
    return joint.x.count > 2 ? joint_correlation(joint) : NAN;
}

static Matrix *fit_half(const Work *work, size_t split, size_t half, GError **error) {
    const Units *units = work->units;
    g_autofree uint32_t *order = units_shuffled(units, work->refits->fit.seed, split);
    g_autofree double *weights = g_new(double, units->count);
    for (size_t i = 0; i < units->count; i++)
        weights[order[i]] = i % 2 == half;
    return units_fit(units, weights, refits_cold(work->refits, 2 * split + half), error);
}

static bool compare_halves(void *user, size_t split, GError **error) {
    Work *work = user;
    g_autoptr(Matrix) first = fit_half(work, split, 0, error);
    g_autoptr(Matrix) second = first ? fit_half(work, split, 1, error) : NULL;
    if (!second)
        return false;
    work->correlations[split] = distance_correlation(work, first, second);
    work->r2[split] = procrustes_r2(first, second);
    return true;
}

static void carry(void *user, size_t split, Tape *tape) {
    Work *work = user;
    TAPE_CARRY(tape, work->correlations[split]);
    TAPE_CARRY(tape, work->r2[split]);
}

bool split_half_run(const Judgments *judgments, RowFilter filter, const Refits *refits, SplitHalf *result,
                    GError **error) {
    const UnitKind unit = units_participants(judgments, filter) >= 2 ? UNIT_PARTICIPANT : UNIT_QUESTION;
    g_autoptr(Units) units = units_collect(judgments, filter, unit);
    if (units->count < 2)
        return tercet_fail(error, TERCET_ERROR_INPUT, "one question cannot be split into halves");
    Work work = {.units = units, .refits = refits};
    if (!refits_run(refits, SPLIT_HALF_SPLITS, compare_halves, carry, &work, error))
        return false;
    *result = (SplitHalf){.unit = unit, .lowest = NAN, .highest = NAN};
    for (size_t split = 0; split < SPLIT_HALF_SPLITS; split++) {
        result->correlation += work.correlations[split] / SPLIT_HALF_SPLITS;
        result->procrustes_r2 += work.r2[split] / SPLIT_HALF_SPLITS;
        result->lowest = fmin(result->lowest, work.correlations[split]);
        result->highest = fmax(result->highest, work.correlations[split]);
    }
    result->reliability = result->correlation < 0 ? 0 : 2 * result->correlation / (1 + result->correlation);
    return true;
}
