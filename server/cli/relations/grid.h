/* Several trainings from one command: each model with each transfer, rate and seed. */
#pragma once
#include "cli/relations/relations.h"
#include "cli/shared/sharding.h"

#define MAX_TRAININGS 10000

/* What differs between them. */
typedef struct {
    const char *folder, *model, *transfer;
    double rate; /* or NOT_GIVEN */
    gint64 seed;
} TrainingCell;

typedef struct {
    const char *folder;
    char **models, **transfers;
    GArray *rates; /* of double */
    gint64 first_seed;
    int seeds;
    /* Returns what `train --json` prints. */
    json_t *(*train)(const void *user, const TrainingCell *cell, GError **error);
    const void *user;
} TrainingGrid;

size_t training_grid_size(const TrainingGrid *grid);
/* With the grid's own folder. Neighbours take about equally long. */
TrainingCell training_grid_cell(const TrainingGrid *grid, size_t index);

/* Trains each in a subfolder, one after another, and reports them in a table. */
G_GNUC_WARN_UNUSED_RESULT bool training_grid_run(Cli *cli, const TrainingGrid *grid, Sharding *sharding,
                                                 GError **error);
