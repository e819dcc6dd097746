#include "uncertainty/contrast.h"

#include "base/order.h"
#include "base/rng.h"
#include "stats/procrustes.h"

typedef struct {
    Units halves; /* 2 u and 2 u + 1 are participant u's answers to each question, and may be empty */
    FitOptions fit;
    Contrast *result;
    RowTerms *pooled;  /* for each row, under the map of both */
    double *r2, *gain; /* for the real groups, and then for each permutation */
} Work;

static bool answered(const Work *work, size_t person, size_t side) {
    return work->halves.first[2 * person + side + 1] > work->halves.first[2 * person + side];
}

/* Puts each participant's answers to the first question before the others. Free `first` with g_free. */
static Units split_by_question(Units *people, const Judgments *judgments, int second) {
    Units halves = *people;
    halves.count = 2 * people->count;
    halves.first = g_new(size_t, halves.count + 1);
    for (size_t u = 0; u < people->count; u++) {
        size_t middle = halves.first[2 * u] = people->first[u];
        for (size_t i = middle; i < people->first[u + 1]; i++) {
            const UnitAnswer answer = people->answers[i];
            if (judgments->rows[answer.judgment].question == second)
                continue;
            people->answers[i] = people->answers[middle];
            people->answers[middle++] = answer;
        }
        halves.first[2 * u + 1] = middle;
    }
    halves.first[halves.count] = people->first[people->count];
    return halves;
}

/* For each half, 1 if it counts towards the second map. Replicate 0 is the real assignment. */
static double *assign(const Work *work, size_t replicate) {
    const size_t people = work->halves.count / 2;
    Rng rng = rng_stream(~work->fit.seed, replicate);
    g_autofree bool *labels = g_new(bool, people);
    size_t singles = 0;
    for (size_t u = 0; u < people; u++)
        if (answered(work, u, 0) != answered(work, u, 1))
            labels[singles++] = answered(work, u, 1);
    if (replicate > 0)
        rng_shuffle(&rng, labels, singles, sizeof *labels);
    double *second = g_new(double, work->halves.count);
    for (size_t u = 0, next = 0; u < people; u++) {
        const bool both = answered(work, u, 0) && answered(work, u, 1);
        const bool first_label = both ? replicate > 0 && rng_below(&rng, 2) : labels[next++];
        second[2 * u] = first_label;
        second[2 * u + 1] = first_label != both;
    }
    return second;
}

/* The first map is centred. */
static double *measure_shifts(const Matrix *first, const Matrix *second) {
    double squares = 0, placed = 0, *shift = g_new(double, first->rows);
    for (size_t i = 0; i < first->rows; i++) {
        double norm = 0;
        shift[i] = 0;
        for (size_t k = 0; k < first->cols; k++) {
            const double x = matrix_row(first, i)[k], gap = x - matrix_row(second, i)[k];
            norm += x * x;
            shift[i] += gap * gap;
        }
        squares += isnan(norm) ? 0 : norm;
        placed += !isnan(norm);
    }
    for (size_t i = 0; i < first->rows; i++)
        shift[i] = sqrt(shift[i] * placed / squares);
    return shift;
}

static RowTerms *row_terms(const Work *work, const Matrix *map) {
    const Triplets *triplets = work->halves.triplets;
    RowTerms *terms = g_new(RowTerms, triplets->count);
    model_row_terms(work->fit.model, map, triplets, 0, triplets->count, terms);
    return terms;
}

/* Fits the halves of weight 1, and adds what their answers gain from that to the total and to their items. */
static Matrix *fit_group(const Work *work, const double *weights, double *gain, double *item_gain,
                         GError **error) {
    const Units *halves = &work->halves;
    Matrix *map = units_fit(halves, weights, work->fit, error);
    g_autofree RowTerms *own = map ? row_terms(work, map) : NULL;
    for (size_t u = 0; map && u < halves->count; u++)
        for (size_t i = halves->first[u]; weights[u] > 0 && i < halves->first[u + 1]; i++) {
            const uint32_t row = halves->answers[i].row, *item_of = halves->triplets->item_of;
            const Triplet points = halves->triplets->rows[row];
            const double saved = work->pooled[row].loss - own[row].loss;
            *gain += saved;
            item_gain[item_of[points.head]] += saved;
            item_gain[item_of[points.winner]] += saved;
            item_gain[item_of[points.loser]] += saved;
        }
    return map;
}

static bool compare_groups(void *user, size_t replicate, GError **error) {
    Work *work = user;
    const size_t items = work->halves.triplets->items;
    g_autofree double *weights = assign(work, replicate), *item_gain = g_new0(double, items);
    g_autoptr(Matrix) second = fit_group(work, weights, &work->gain[replicate], item_gain, error);
    for (size_t i = 0; i < work->halves.count; i++)
        weights[i] = 1 - weights[i];
    g_autoptr(Matrix) first =
        second ? fit_group(work, weights, &work->gain[replicate], item_gain, error) : NULL;
    if (!first)
        return false;
    work->r2[replicate] = procrustes_r2(first, second);

    if (replicate == 0) {
        procrustes_superimpose(second, first);
        work->result->shift = measure_shifts(first, second);
        work->result->maps[0] = g_steal_pointer(&first);
        work->result->maps[1] = g_steal_pointer(&second);
        work->result->item_gain = g_steal_pointer(&item_gain);
    }
    return true;
}

static void carry(void *user, size_t replicate, Tape *tape) {
    const Work *work = user;
    TAPE_CARRY(tape, work->r2[replicate]);
    TAPE_CARRY(tape, work->gain[replicate]);
    if (replicate > 0)
        return;
    const size_t items = work->halves.triplets->items;
    for (size_t side = 0; side < 2; side++)
        tape_carry_matrix(tape, &work->result->maps[side], items, work->fit.dims);
    tape_carry_numbers(tape, &work->result->shift, items);
    tape_carry_numbers(tape, &work->result->item_gain, items);
}

/* The real groups count as one of the permutations, so no p is 0. Ties count against a difference. */
static void summarise(const Work *work, size_t permutations) {
    Contrast *result = work->result;

    const double tie = 1e-6, share = 1.0 / (double)(permutations + 1);
    result->r2 = work->r2[0];
    result->gain = work->gain[0];

    for (size_t replicate = 0; replicate <= permutations; replicate++) {
        work->r2[replicate] =
            isnan(work->r2[replicate]) ? 0 : work->r2[replicate]; /* a collapsed map shares nothing */
        result->p += share * (work->gain[replicate] >= result->gain - tie);
    }
    qsort(work->r2 + 1, permutations, sizeof *work->r2, doubles_ascending);
    const double levels[] = {0.025, 0.5, 0.975};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
        result->chance_r2[i] = work->r2[1 + (size_t)round(levels[i] * (double)(permutations - 1))];
}

Contrast *contrast_run(const Judgments *judgments, const int questions[2], unsigned roles,
                       const Refits *refits, size_t permutations, GError **error) {
    Judgments chosen = *judgments;
    g_autofree Judgment *rows = chosen.rows = g_new(Judgment, judgments->count + 1);
    chosen.count = 0;
    for (const Judgment *row = judgments->rows; row < judgments->rows + judgments->count; row++)
        if ((row->question == questions[0] || row->question == questions[1]) &&
            row->participant != NAMES_NONE)
            rows[chosen.count++] = *row;
    const RowFilter filter = {ANY_QUESTION, roles};
    g_autoptr(Units) people = units_collect(&chosen, filter, UNIT_PARTICIPANT);

    g_autoptr(Contrast) result = g_new0(Contrast, 1);
    g_autofree double *r2 = g_new(double, permutations + 1), *gain = g_new0(double, permutations + 1);
    Work work = {split_by_question(people, &chosen, questions[1]), refits->fit, result, NULL, r2, gain};
    g_autofree size_t *first G_GNUC_UNUSED = work.halves.first;
    for (size_t u = 0; u < people->count; u++) {
        result->participants[0] += answered(&work, u, 0);
        result->participants[1] += answered(&work, u, 1);
        result->in_both += answered(&work, u, 0) && answered(&work, u, 1);
    }
    if (result->participants[0] < 2 || result->participants[1] < 2) {
        tercet_fail(error, TERCET_ERROR_INPUT,
                    "each condition needs at least 2 participants with ids, and these have %zu and %zu",
                    result->participants[0], result->participants[1]);
        return NULL;
    }
    g_autoptr(Fit) pooled = fit_in_common(people->triplets, &refits->fit, error);
    if (!pooled)
        return NULL;
    g_autofree RowTerms *terms G_GNUC_UNUSED = work.pooled = row_terms(&work, pooled->points);
    /* The first guess from a group's own answers lets it leave the pooled map's minimum. */
    work.fit.warm = pooled->points;
    work.fit.starts = 1;
    if (!refits_run(refits, permutations + 1, compare_groups, carry, &work, error))
        return NULL;
    if (isnan(r2[0])) {
        tercet_fail(error, TERCET_ERROR_NUMERIC,
                    "the two conditions share too few items, or one map is a single point");
        return NULL;
    }
    summarise(&work, permutations);
    return g_steal_pointer(&result);
}

void contrast_free(Contrast *contrast) {
    if (!contrast)
        return;
    matrix_free(contrast->maps[0]);
    matrix_free(contrast->maps[1]);
    g_free(contrast->shift);
    g_free(contrast->item_gain);

    g_free(contrast);
}
