#include "cli/relations/grid.h"

#include "io/csv_writer.h"

#define TABLE_FILE "runs.csv"

typedef struct {
    double rate, steps, accuracy, low, high;
} Outcome;

typedef struct {
    const TrainingGrid *grid;
    Outcome *outcomes;
} Work;

size_t training_grid_size(const TrainingGrid *grid) {
    return (size_t)grid->seeds * grid->rates->len * g_strv_length(grid->models) *
           g_strv_length(grid->transfers);
}

TrainingCell training_grid_cell(const TrainingGrid *grid, size_t index) {
    const size_t seeds = (size_t)grid->seeds, rates = grid->rates->len, models = g_strv_length(grid->models);
    return (TrainingCell){grid->folder, grid->models[index / seeds / rates % models],
                          grid->transfers[index / seeds / rates / models],
                          g_array_index(grid->rates, double, index / seeds % rates),
                          (gint64)((uint64_t)grid->first_seed + index % seeds)};
}

static char *run_name(const TrainingCell *cell) {
    g_autofree char *rate =
        cell->rate == NOT_GIVEN ? g_strdup("") : g_strdup_printf("-rate%.15g", cell->rate);
    return g_strdup_printf("%s-%s%s-seed%" G_GINT64_FORMAT, cell->model, cell->transfer, rate, cell->seed);
}

static bool train(void *user, size_t index, GError **error) {
    const Work *work = user;
    TrainingCell cell = training_grid_cell(work->grid, index);
    g_autofree char *name = run_name(&cell), *folder = g_build_filename(cell.folder, name, NULL);
    cell.folder = folder;
    fprintf(stderr, "Training %s\n", folder);
    g_autoptr(json_t) result = work->grid->train(work->grid->user, &cell, error);
    Outcome *outcome = &work->outcomes[index];
    json_unpack(result, "{s{sF} sF s{sF sF sF}}", "settings", "rate", &outcome->rate, "steps",
                &outcome->steps, "validation", "accuracy", &outcome->accuracy, "low", &outcome->low, "high",
                &outcome->high);
    return result;
}

static void carry(void *user, size_t index, Tape *tape) {
    TAPE_CARRY(tape, ((Work *)user)->outcomes[index]);
}

static bool report_run(const Cli *cli, const TrainingCell *cell, const Outcome *outcome, json_t *runs,
                       GError **error) {
    g_autofree char *name = run_name(cell),
                    *weights = g_build_filename(cell->folder, name, TRAINED_FILE, NULL);
    if (!g_file_test(weights, G_FILE_TEST_EXISTS))
        return tercet_fail(error, TERCET_ERROR_NOT_FOUND,
                           "%s is missing; -o must hold the runs of every shard", weights);
    cli_say(cli, "%9.1f%%  %5.1f to %5.1f%%  %s\n", 100 * outcome->accuracy, 100 * outcome->low,
            100 * outcome->high, name);
    json_array_append_new(runs,
                          json_pack("{ss ss ss sf sI sI sf sf sf}", "run", name, "model", cell->model,
                                    "transfer", cell->transfer, "rate", outcome->rate, "seed",
                                    (json_int_t)cell->seed, "steps", (json_int_t)outcome->steps, "accuracy",
                                    outcome->accuracy, "low", outcome->low, "high", outcome->high));
    return true;
}

static bool write_table(const char *path, const json_t *runs, GError **error) {
    g_autoptr(Output) output = output_open(path, error);
    if (!output)
        return false;
    CsvWriter csv = {.file = output_file(output)};
    const char *key;
    json_t *value;
    json_object_foreach(json_array_get(runs, 0), key, value) csv_put_text(&csv, key);
    csv_end_row(&csv);
    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_object_foreach(json_array_get(runs, i), key, value) {
            csv_put_json(&csv, value);
        }
        csv_end_row(&csv);
    }
    return output_commit(output, error);
}

bool training_grid_run(Cli *cli, const TrainingGrid *grid, Sharding *sharding, GError **error) {
    const size_t count = training_grid_size(grid);
    g_autofree Outcome *outcomes = g_new0(Outcome, count);
    const Pieces pieces = {count, train, carry, &(Work){grid, outcomes}, 1, .shards = sharding->shards};
    if (!pieces_run(&pieces, error))
        return pieces_left_to_others(error) && sharding_finish(cli, sharding, error);
    g_autoptr(json_t) runs = json_array();
    cli_say(cli, "Validation     95%% interval  Run\n");
    for (size_t i = 0; i < count; i++) {
        const TrainingCell cell = training_grid_cell(grid, i);
        if (!report_run(cli, &cell, &outcomes[i], runs, error))
            return false;
    }
    g_autofree char *path = g_build_filename(grid->folder, TABLE_FILE, NULL);
    if (!write_table(path, runs, error))
        return false;
    cli_say(cli, "Wrote the table to %s\n", path);
    return cli_result(cli, json_pack("{sO}", "runs", runs));
}
