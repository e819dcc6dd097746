/* The search. A model climbs in growing steps until more dimensions stop helping, and comes down again until
 * fewer hurt. Each step down starts from the principal axes of the map above it, which keeps clear of the
 * local minima that random starts meet in few dimensions. Every other model sets out from the best so far,
 * and finds its own dimension if it may catch up: the model that copes best with too many is not the
 * best. */
#include "embed/choice_grid.h"

#include <math.h>

#define UNCHOSEN_DIMS 2
/* Gaps in loss that another penalty, or another dimension, is not expected to close. */
#define CLEAR_GAP 0.01
#define MODEL_GAP 0.02

/* One model's candidates, by dimension. */
typedef struct {
    Candidate *at[FIT_MAX_DIMS + 1];
    size_t top, floor; /* where the way down began, and how far it has come */
} Ladder;

static void ladder_clear(Ladder *ladder) {
    for (size_t dims = 1; dims <= FIT_MAX_DIMS; dims++)
        g_clear_pointer(&ladder->at[dims], candidate_release);
}

static Candidate *ladder_put(Ladder *ladder, Candidate *candidate) {
    candidate_release(ladder->at[candidate->dims]);
    return ladder->at[candidate->dims] = candidate;
}

static Candidate *lowest_loss(const Ladder *ladder) {
    Candidate *best = NULL;
    for (size_t dims = 1; dims <= FIT_MAX_DIMS; dims++)
        if (ladder->at[dims] && (!best || ladder->at[dims]->held_out.loss < best->held_out.loss))
            best = ladder->at[dims];
    return best;
}

static bool as_good(const Candidate *candidate, const Candidate *best) {
    const double error = held_out_paired_error(&candidate->held_out, &best->held_out);
    return !(candidate->held_out.loss - best->held_out.loss > MAX(error, CHOICE_LEAST_GAIN));
}

static Candidate *simplest(const Ladder *ladder) {
    const Candidate *best = lowest_loss(ladder);
    size_t dims = 1;
    while (!ladder->at[dims] || !as_good(ladder->at[dims], best))
        dims++;
    return ladder->at[dims];
}

static void climb(Trials *trials, Ladder *ladder) {
    const Candidate *from = lowest_loss(ladder);
    ladder->top = from->dims;
    while (from->dims < most_dims(trials)) {
        ladder->top = rung_above(trials, from->dims);
        Candidate *next = trial_run(trials, from->model, ladder->top, from->penalty, from);
        if (ladder->top == most_dims(trials) || !(next->held_out.loss < from->held_out.loss - CLEAR_GAP))
            next = trial_tune(trials, next);
        if (as_good(from, ladder_put(ladder, next)))
            break;
        from = next;
    }
    ladder->floor = ladder->top;
}

/* From the nearest dimension above that has been tried. */
static void step_down(Trials *trials, Ladder *ladder, size_t dims) {
    size_t higher = dims + 1;
    while (!ladder->at[higher])
        higher++;
    const Candidate *above = ladder->at[higher];
    Candidate *next = trial_run(trials, above->model, dims, above->penalty, above);
    const bool hopeless = next->held_out.loss > lowest_loss(ladder)->held_out.loss + CLEAR_GAP;
    ladder_put(ladder, hopeless ? next : trial_ease(trials, next));
}

static void lower_floor(Trials *trials, Ladder *ladder) {
    ladder->floor -= MAX(ladder->floor / 4, 1);
    step_down(trials, ladder, ladder->floor);
}

/* Tries the dimensions on both sides of the choice, until those have been tried. */
static void close_in(Trials *trials, Ladder *ladder) {
    for (;;) {
        const size_t chosen = simplest(ladder)->dims;
        size_t below = chosen - 1;
        while (below && !ladder->at[below])
            below--;
        if (below + 1 < chosen)
            step_down(trials, ladder, (below + chosen) / 2);
        else if (chosen < ladder->top && !ladder->at[chosen + 1])
            step_down(trials, ladder, chosen + 1);
        else
            return;
    }
}

static void find_dims(Trials *trials, Ladder *ladder) {
    climb(trials, ladder);
    while (ladder->floor > 1 && ladder->floor >= simplest(ladder)->dims)
        lower_floor(trials, ladder);
    close_in(trials, ladder);
}

static Candidate *start_from(Trials *trials, const NoiseModel *model, const Candidate *other) {
    const double penalty = other->penalty / other->model->usual_penalty * model->usual_penalty;
    return trial_tune(trials, trial_run(trials, model, other->dims, penalty_rounded(penalty), other));
}

/* Whether it leads already, or a step to fewer or more dimensions makes up half of its gap. */
static bool may_catch_up(Trials *trials, const Candidate *first, const Candidate *leader) {
    const double gap = first->held_out.loss - leader->held_out.loss;
    const size_t probes[] = {first->dims * 3 / 4, rung_above(trials, first->dims)};
    bool hope = gap < -CHOICE_LEAST_GAIN;
    for (size_t i = 0; !hope && gap < MODEL_GAP && i < G_N_ELEMENTS(probes); i++) {
        if (!probes[i] || probes[i] == first->dims)
            continue;
        Candidate *probe = trial_run(trials, first->model, probes[i], first->penalty, first);
        hope = !as_good(first, probe) && first->held_out.loss - probe->held_out.loss > gap / 2;
        candidate_release(probe);
    }
    return hope;
}

/* Adds a model's row to the table, and makes its ladder, which it takes over, the `best` if it is. */
static void enter_model(Ladder *ladder, Ladder *best, GPtrArray *table) {
    const Candidate *leader = lowest_loss(best);
    g_ptr_array_add(table, g_rc_box_acquire(lowest_loss(ladder)));
    if (!leader || lowest_loss(ladder)->held_out.loss < leader->held_out.loss - CHOICE_LEAST_GAIN) {
        ladder_clear(best);
        *best = *ladder;
    } else {
        ladder_clear(ladder);
    }
}

static void try_model(Trials *trials, const NoiseModel *model, Ladder *best, GPtrArray *table) {
    const Candidate *leader = lowest_loss(best);
    const bool cold = !leader || model->sparse || leader->model->sparse;
    Ladder ladder = {0};
    const Candidate *first =
        ladder_put(&ladder, cold ? trial_cold(trials, model) : start_from(trials, model, simplest(best)));
    if (!trials->options->dims && (cold || may_catch_up(trials, first, leader)))
        find_dims(trials, &ladder);
    enter_model(&ladder, best, table);
}

static bool beats_guessing(const HeldOut *held_out, JudgmentKind kind) {
    HeldOut guess = {.loss = log((double)query_options(kind))};
    for (size_t fold = 0; fold < FOLDS; fold++)
        guess.fold_loss[fold] = guess.loss;
    return held_out->accuracy > kind_chance(kind) &&
           guess.loss - held_out->loss > 3 * held_out_paired_error(held_out, &guess);
}

/* Takes over the best model's ladder. */
static void conclude(Choice *choice, const Ladder *ladder, JudgmentKind kind) {
    const Candidate *chosen = simplest(ladder);
    choice->model = chosen->model;
    choice->dims = chosen->dims;
    choice->penalty = chosen->penalty;
    choice->chosen = chosen;
    choice->lowest_loss = lowest_loss(ladder);
    choice->beats_guessing = beats_guessing(&chosen->held_out, kind);
    for (size_t dims = 1; dims <= FIT_MAX_DIMS; dims++)
        if (ladder->at[dims])
            g_ptr_array_add(choice->by_dims, ladder->at[dims]);
}

static void search(Trials *trials, Ladder *ladder, GPtrArray *by_model) {
    /* STE goes first, because spare dimensions do least for it, so its climb is the shortest. */
    const NoiseModel *given = trials->options->model;
    try_model(trials, given ? given : &model_ste, ladder, by_model);
    for (const NoiseModel *const *model = noise_models; !given && *model; model++)
        if (*model != &model_ste && model_suits(*model, trials->folds->triplets->kind))
            try_model(trials, *model, ladder, by_model);
    if (!trials->options->dims) {
        while (ladder->floor > 1)
            lower_floor(trials, ladder);
        close_in(trials, ladder);
    }
}

/* A search cannot be shared out, so shards make it once if they can, and otherwise each makes it. */
static void search_in_common(Trials *trials, Ladder *ladder, GPtrArray *by_model) {
    Tape *tape = shards_common(trials->options->shards);
    if (!tape_has_more(tape))
        search(trials, ladder, by_model);
    if (!tape || trials->error)
        return;
    const size_t items = trials->folds->triplets->items;
    size_t models = by_model->len;
    TAPE_CARRY(tape, trials->trials);
    TAPE_CARRY(tape, models);
    g_ptr_array_set_size(by_model, (int)models);
    for (size_t i = 0; i < models; i++)
        candidate_carry(tape, (Candidate **)&by_model->pdata[i], items);
    for (size_t dims = 1; dims <= FIT_MAX_DIMS; dims++) {
        bool tried = ladder->at[dims];
        TAPE_CARRY(tape, tried);
        if (tried)
            candidate_carry(tape, &ladder->at[dims], items);
    }
}

static void search_grid(Trials *trials, Ladder *best, GPtrArray *by_model) {
    g_autoptr(GPtrArray) cells = grid_run(trials);
    for (const NoiseModel *const *model = noise_models; cells && *model; model++) {
        Ladder ladder = {0};
        for (size_t i = 0; i < cells->len; i++) {
            Candidate *cell = cells->pdata[i];
            const Candidate *rival = ladder.at[cell->dims];
            if (cell->model == *model && (!rival || cell->held_out.loss < rival->held_out.loss))
                ladder_put(&ladder, g_rc_box_acquire(cell));
        }
        if (lowest_loss(&ladder))
            enter_model(&ladder, best, by_model);
    }
}

static bool enough_to_choose_by(const Folds *folds) {
    bool enough = folds->triplets->count >= CHOICE_MIN_ROWS;
    for (size_t fold = 0; fold < FOLDS; fold++)
        enough &= folds->held_out[fold]->len > 0;
    return enough;
}

/* Adaptive questions lie on the boundaries of the sampler's own map, so scoring them rewards fits that
 * retrace it, not those that predict people. Returns the keys of the others; or NULL for all, if the others
 * are all or are too few. */
static GHashTable *unsteered_questions(const Triplets *triplets, const Judgments *judgments,
                                       RowFilter filter) {
    size_t first = 0;
    while (first < judgments->count && judgments->rows[first].sampler != SAMPLER_ADAPTIVE)
        first++;
    if (first == judgments->count)
        return NULL;
    g_autofree uint32_t *row_of = triplets_row_map(triplets, judgments, filter);
    g_autoptr(GHashTable) keys = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < judgments->count; i++)
        if (row_of[i] != NO_ROW && judgments->rows[i].sampler != SAMPLER_ADAPTIVE)
            g_hash_table_add(keys, GSIZE_TO_POINTER(triplet_key(triplets->kind, triplets->rows[row_of[i]])));
    return g_hash_table_size(keys) >= CHOICE_MIN_ROWS ? g_steal_pointer(&keys) : NULL;
}

Choice *choice_make(const Judgments *judgments, RowFilter filter, const ChoiceOptions *options,
                    GError **error) {
    g_autoptr(Choice) choice = g_new0(Choice, 1);
    choice->model = options->model ? options->model : &model_ckl;
    choice->dims = options->dims ? options->dims : UNCHOSEN_DIMS;
    choice->penalty = isnan(options->penalty) ? choice->model->usual_penalty : options->penalty;
    choice->by_dims = g_ptr_array_new_with_free_func(candidate_release);
    choice->by_model = g_ptr_array_new_with_free_func(candidate_release);
    if (!options->grid && options->dims && !isnan(options->penalty))
        return g_steal_pointer(&choice);

    g_autoptr(Triplets) triplets = triplets_collect(judgments, filter);
    g_autoptr(GHashTable) eligible = unsteered_questions(triplets, judgments, filter);
    g_autoptr(Folds) folds = folds_new(triplets, eligible, options->seed);
    Trials trials = {.folds = folds, .options = options};
    choice->too_few = !enough_to_choose_by(folds);
    Ladder ladder = {0};
    if (options->grid && choice->too_few)
        tercet_fail(&trials.error, TERCET_ERROR_INPUT, "a grid needs %d distinct training answers",
                    CHOICE_MIN_ROWS);
    else if (options->grid)
        search_grid(&trials, &ladder, choice->by_model);
    else if (!choice->too_few && model_suits(choice->model, triplets->kind)) /* or the fit will refuse it */
        search_in_common(&trials, &ladder, choice->by_model);
    if (lowest_loss(&ladder)) {
        conclude(choice, &ladder, triplets->kind);
        choice->trials = trials.trials;
        choice->fits_per_trial = folds->fits;
    }
    if (!trials.error)
        return g_steal_pointer(&choice);
    g_propagate_error(error, trials.error);
    return NULL;
}

void choice_free(Choice *choice) {
    if (!choice)
        return;
    g_ptr_array_unref(choice->by_dims);
    g_ptr_array_unref(choice->by_model);
    g_free(choice);
}
