#include "uncertainty/units.h"

#include "base/key_sort.h"
#include "base/rng.h"
#include "embed/from_above.h"

#define COLD_STARTS 4
#define REFIT_TOLERANCE 1e-6

size_t units_participants(const Judgments *judgments, RowFilter filter) {
    g_autofree bool *seen = g_new0(bool, names_count(judgments->participants) + 1);
    size_t participants = 0, named = 0;
    for (size_t i = 0; i < judgments->count; i++) {
        const Judgment *row = &judgments->rows[i];
        if (!filter_takes(filter, row) || row->participant == NAMES_NONE)
            continue;
        named++;
        participants += !seen[row->participant];
        seen[row->participant] = true;
    }
    return 2 * named > judgments_count(judgments, filter) ? participants : 0;
}

static uint64_t name_key(const char *name) {
    uint64_t key = 0;
    for (; *name; name++)
        key = rng_mix(key + (unsigned char)*name);
    return key;
}

Units *units_collect(const Judgments *judgments, RowFilter filter, UnitKind kind) {
    Triplets *triplets = triplets_collect(judgments, filter);
    g_autofree uint32_t *row_of = triplets_row_map(triplets, judgments, filter);
    UnitAnswer *answers = g_new(UnitAnswer, judgments_count(judgments, filter) + 1);
    size_t count = 0;
    for (uint32_t i = 0; i < judgments->count; i++) {
        if (row_of[i] == NO_ROW)
            continue;
        const uint32_t participant = judgments->rows[i].participant;
        const uint64_t key = kind == UNIT_PARTICIPANT && participant != NAMES_NONE
                                 ? name_key(names_get(judgments->participants, participant))
                                 : triplet_key(triplets->kind, triplets->rows[row_of[i]]);
        answers[count++] = (UnitAnswer){key, row_of[i], i};
    }
    key_sort(answers, count, sizeof *answers);

    Units *units = g_new(Units, 1);
    *units =
        (Units){.kind = kind, .first = g_new(size_t, count + 1), .answers = answers, .triplets = triplets};
    for (size_t i = 0; i < count; i++)
        if (i == 0 || answers[i].key != answers[i - 1].key)
            units->first[units->count++] = i;
    units->first[units->count] = count;
    return units;
}

void units_free(Units *units) {
    if (!units)
        return;
    g_free(units->first);
    g_free(units->answers);
    triplets_free(units->triplets);
    g_free(units);
}

uint32_t *units_shuffled(const Units *units, uint64_t seed, uint64_t stream) {
    uint32_t *order = g_new(uint32_t, units->count + 1);
    for (uint32_t u = 0; u < units->count; u++)
        order[u] = u;
    Rng rng = rng_stream(~seed, stream); /* not the streams of the starts */
    rng_shuffle(&rng, order, units->count, sizeof *order);
    return order;
}

Matrix *units_fit(const Units *units, const double *weights, FitOptions options, GError **error) {
    Triplets weighted = *units->triplets;
    g_autofree float *row_weights = weighted.weights = g_new0(float, weighted.count + 1);
    weighted.total = 0;
    for (size_t u = 0; u < units->count; u++) {
        for (size_t i = units->first[u]; weights[u] > 0 && i < units->first[u + 1]; i++)
            row_weights[units->answers[i].row] += (float)weights[u];
        weighted.total += weights[u] * (double)(units->first[u + 1] - units->first[u]);
    }
    options.threads = 1;
    options.progress = NULL;
    options.tolerance = MAX(options.tolerance, REFIT_TOLERANCE);
    const bool from_above = weighted.adaptive && !options.warm && !(options.model && options.model->sparse);
    g_autoptr(Fit) fit =
        from_above ? fit_from_above(&weighted, options, error) : fit_weighted(&weighted, &options, error);
    return fit ? g_steal_pointer(&fit->points) : NULL;
}

bool refits_run(const Refits *refits, size_t count, PieceTask task, PieceCarrier carry, void *work,
                GError **error) {
    return pieces_run(&(Pieces){count, task, carry, work, refits->fit.threads, refits->fit.shards,
                                refits->on_done, refits->user},
                      error);
}

FitOptions refits_cold(const Refits *refits, size_t index) {
    FitOptions options = refits->fit;
    options.warm = NULL;
    options.starts = COLD_STARTS;
    options.seed = rng_mix(options.seed + index + 1);
    return options;
}
