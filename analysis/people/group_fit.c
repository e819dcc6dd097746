#include "people/group_fit.h"

#include "base/rng.h"

#define SCREEN_MIN_DIMS 3
#define SCREEN_MAX_DIMS 8
#define SCREEN_TOLERANCE 1e-4
#define SCREEN_FOLDS 5
#define SCREEN_MAX_ROWS 250000

/* Kept and excluded members are dealt out separately, so that every fold has its share of both. */
static size_t *deal_folds(const Panel *panel, size_t folds) {
    size_t *fold_of = g_new(size_t, panel->count), dealt[2] = {0};
    for (size_t i = 0; i < panel->count; i++)
        fold_of[i] = dealt[panel->members[i].excluded]++ % folds;
    return fold_of;
}

static size_t count_kept_rows(const Panel *panel) {
    size_t count = 0;
    for (size_t i = 0; i < panel->count; i++)
        count += panel->members[i].excluded ? 0 : panel->members[i].count;
    return count;
}

/* A view of the panel's judgments that has rows of its own, to be freed with g_free. */
static Judgments empty_view(const Panel *panel) {
    Judgments view = *panel->judgments;
    view.rows = NULL;
    view.count = view.capacity = 0;
    return view;
}

static const RowFilter every_row = {ANY_QUESTION, ~0U};

static bool fit_others(const Panel *panel, const size_t *fold_of, size_t fold, double share,
                       const FitOptions *options, Fit **fit, GError **error) {
    Judgments others = empty_view(panel);
    Rng rng = rng_stream(options->seed, fold);
    for (size_t i = 0; i < panel->count; i++) {
        const Member *member = &panel->members[i];
        for (size_t j = 0; fold_of[i] != fold && !member->excluded && j < member->count; j++)
            if (rng_uniform(&rng) < share)
                judgments_append(&others, panel_row(panel, member, j));
    }
    *fit = others.count ? fit_triplets(&others, every_row, options, error) : NULL;
    g_free(others.rows);
    return *fit || !others.count;
}

static Accuracy score(const Panel *panel, const Member *member, const NoiseModel *model, const Fit *fit) {
    Judgments own = empty_view(panel);
    own.rows = g_new(Judgment, member->count);
    for (; own.count < member->count; own.count++) {
        own.rows[own.count] = *panel_row(panel, member, own.count);
        own.rows[own.count].excluded = false;
    }
    const Accuracy accuracy = accuracy_under(model, fit->points, &own, every_row);
    g_free(own.rows);
    return accuracy;
}

typedef struct {
    const Panel *panel;
    const size_t *fold_of;
    double share;
    const FitOptions *options;
    Accuracy *scores;
} Work;

static bool score_fold(void *user, size_t fold, GError **error) {
    const Work *work = user;
    const Panel *panel = work->panel;
    g_autoptr(Fit) fit = NULL;
    if (!fit_others(panel, work->fold_of, fold, work->share, work->options, &fit, error))
        return false;
#pragma omp parallel for schedule(dynamic, 16)
    for (size_t i = 0; i < panel->count; i++)
        if (work->fold_of[i] == fold)
            work->scores[i] = fit ? score(panel, &panel->members[i], work->options->model, fit)
                                  : (Accuracy){.accuracy = NAN};
    return true;
}

static void carry(void *user, size_t fold, Tape *tape) {
    const Work *work = user;
    for (size_t i = 0; i < work->panel->count; i++)
        if (work->fold_of[i] == fold)
            TAPE_CARRY(tape, work->scores[i]);
}

Accuracy *group_fit_measure(const Panel *panel, const FitOptions *options, size_t folds, size_t max_rows,
                            GError **error) {
    FitOptions cold = *options;
    cold.warm = NULL;
    cold.model = cold.model ? cold.model : &model_ckl;
    cold.starts = MAX(cold.starts, 1);
    const double share = (double)max_rows * folds / (folds - 1) / MAX(count_kept_rows(panel), 1);
    g_autofree size_t *fold_of = deal_folds(panel, folds);
    g_autofree Accuracy *scores = g_new(Accuracy, panel->count + 1);
    Work work = {panel, fold_of, share, &cold, scores};
    /* One fold at a time, since each holds a copy of the rows. Its fit has the threads. */
    const Pieces pieces = {MIN(folds, panel->count), score_fold, carry, &work, 1, .shards = options->shards};
    return pieces_run(&pieces, error) ? g_steal_pointer(&scores) : NULL;
}

Accuracy *group_fit_screen(const Panel *panel, GError **error) {
    /* Larger sets of items tend to need more dimensions: 4 for 64 items, and 8 for 1,024. */
    const double dims = log2(names_count(panel->judgments->items) + 1) - 2;
    /* Once half of the rows are as many as a map is given, further folds add nothing. */
    const bool large = count_kept_rows(panel) / 2 > SCREEN_MAX_ROWS;
    const FitOptions options = {.dims = (size_t)CLAMP(dims, SCREEN_MIN_DIMS, SCREEN_MAX_DIMS),
                                .penalty = FIT_DEFAULT_PENALTY,
                                .starts = large ? 1 : 2,
                                .seed = 1,
                                .tolerance = SCREEN_TOLERANCE};
    return group_fit_measure(panel, &options, large ? 2 : SCREEN_FOLDS, SCREEN_MAX_ROWS, error);
}
