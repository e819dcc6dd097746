#include "embed/choice_grid.h"

#include <math.h>

typedef struct {
    const Trials *trials;
    const GPtrArray *models;
    size_t penalties;
    Candidate **cells;
    size_t *tried; /* settings, for each cell */
} Work;

/* The highest dimensions take longest, so they come first. */
static bool try_cell(void *user, size_t index, GError **error) {
    const Work *work = user;
    ChoiceOptions options = *work->trials->options;
    const Grid *grid = options.grid;
    const size_t row = index / work->penalties, models = work->models->len;
    options.model = work->models->pdata[row % models];
    options.dims = (size_t)g_array_index(grid->dims, double, grid->dims->len - 1 - row / models);
    options.penalty = grid->penalties ? g_array_index(grid->penalties, double, index % work->penalties) : NAN;
    Trials own = {.folds = work->trials->folds, .options = &options};
    Candidate *cell = work->cells[index] = trial_cold(&own, options.model);
    work->tried[index] = own.trials;
    for (size_t fold = 1; fold < FOLDS; fold++)
        g_clear_pointer(&cell->maps[fold], matrix_free);
    if (own.error)
        g_propagate_error(error, own.error);
    return !own.error;
}

static void carry(void *user, size_t index, Tape *tape) {
    const Work *work = user;
    candidate_carry(tape, &work->cells[index], work->trials->folds->triplets->items);
    TAPE_CARRY(tape, work->tried[index]);
}

GPtrArray *grid_run(Trials *trials) {
    const ChoiceOptions *options = trials->options;
    const Grid *grid = options->grid;
    g_autoptr(GPtrArray) models = g_ptr_array_new();
    for (const NoiseModel *const *model = noise_models; *model; model++)
        if (grid->models ? g_ptr_array_find(grid->models, *model, NULL)
                         : model_suits(*model, trials->folds->triplets->kind))
            g_ptr_array_add(models, (void *)*model);
    const size_t penalties = grid->penalties ? grid->penalties->len : 1,
                 count = penalties * models->len * grid->dims->len;
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(candidate_release);
    g_ptr_array_set_size(cells, (int)count);
    g_autofree size_t *tried = g_new0(size_t, count);
    Work work = {trials, models, penalties, (Candidate **)cells->pdata, tried};
    if (!pieces_run(&(Pieces){count, try_cell, carry, &work, options->threads, .shards = options->shards},
                    &trials->error))
        return NULL;
    for (size_t i = 0; i < count; i++)
        trials->trials += tried[i];
    return g_steal_pointer(&cells);
}
