/* tercet fit --participants: how people differ. */
#include "cli/fit/extra.h"
#include "cli/shared/figure_data.h"
#include "cli/shared/further_output.h"
#include "io/csv_writer.h"
#include "people/axis_weights.h"
#include "people/group_fit.h"

#define FOLDS 10
#define MAX_STARTS 3
#define INDENT "              "

typedef struct {
    const Panel *panel;
    const Accuracy *fits;
    const AxisWeights *weights; /* NULL where the map allows none */
} People;

static void add_options(Cli *cli, void *state) {
    further_output_add_option(cli, state, "participants",
                              "Write each participant's fit to the group, dimension weights and cluster");
}

static bool prepare(const FitPlan *plan, void *state, GError **error) {
    FurtherOutput *table = state;
    g_autoptr(Panel) panel = table->path ? panel_new(plan->judgments, plan->filter, false) : NULL;
    if (panel && panel->count < 2)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "--participants needs a `participant` column that names two people or more");
    if (panel)
        json_object_set_new(plan->refits, "participants", json_true());
    return further_output_open(table, error);
}

static void clear(void *state) {
    further_output_clear(state);
}

static void write_header(CsvWriter *csv, const AxisWeights *weights) {
    const char *const columns[] = {"participant", "answers", "group_fit", "group_fit_se"};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        csv_put_text(csv, columns[i]);
    if (weights) {
        csv_put_text(csv, "cluster");
        csv_put_text(csv, "cluster_probability");
    }
    for (size_t k = 0, dims = weights ? weights->axes->rows : 0; k < 2 * dims; k++) {
        g_autofree char *name = g_strdup_printf("weight%zu%s", k % dims + 1, k < dims ? "" : "_se");
        csv_put_text(csv, name);
    }
    csv_end_row(csv);
}

static void write_weights(CsvWriter *csv, const AxisWeights *weights, size_t member) {
    const size_t cluster = axis_weights_cluster(weights, member);
    csv_put_integer(csv, (int64_t)cluster + 1);
    csv_put_float(csv, (float)matrix_row(weights->memberships, member)[cluster]);
    for (size_t k = 0; k < weights->axes->rows; k++)
        csv_put_float(csv, (float)matrix_row(weights->estimates, member)[k]);
    for (size_t k = 0; k < weights->axes->rows; k++)
        csv_put_float(csv, (float)matrix_row(weights->errors, member)[k]);
}

static void write_people(FILE *file, const People *people) {
    CsvWriter csv = {.file = file};
    write_header(&csv, people->weights);
    for (size_t i = 0; i < people->panel->count; i++) {
        const Member *member = &people->panel->members[i];
        const Accuracy fit = people->fits[i];
        csv_put_text(&csv, names_get(people->panel->judgments->participants, member->participant));
        csv_put_integer(&csv, (int64_t)member->count);
        csv_put_float(&csv, (float)fit.accuracy);
        /* Agresti and Coull's, which is not 0 for a perfect score. */
        const double padded = (fit.accuracy * fit.rows + 2) / (fit.rows + 4);
        csv_put_float(&csv, (float)sqrt(padded * (1 - padded) / (fit.rows + 4)));
        if (people->weights)
            write_weights(&csv, people->weights, i);
        csv_end_row(&csv);
    }
}

static void report_fits(const Cli *cli, const People *people, json_t *result) {
    double sum = 0, lowest = NAN, highest = NAN;
    size_t scored = 0;
    for (size_t i = 0; i < people->panel->count; i++) {
        if (!people->fits[i].rows)
            continue;
        scored++;
        sum += people->fits[i].accuracy;
        lowest = fmin(lowest, people->fits[i].accuracy);
        highest = fmax(highest, people->fits[i].accuracy);
    }
    if (scored)
        cli_say(cli,
                "Individuals   other people's map predicts %.3f of a person's answers (from %.3f to %.3f)\n",
                sum / scored, lowest, highest);
    else
        cli_say(cli,
                "Individuals   no answer can be predicted from other people's: they share too few items\n");
    json_object_set_new(result, "mean_group_fit", json_measure(sum / scored));
}

static void report_axes(const Cli *cli, const AxisWeights *weights, json_t *result) {
    const bool differ = weights->p_value < AXES_SIGNIFICANCE;
    if (differ)
        cli_say(cli, INDENT "people weight these axes differently (p %s %.2g):\n",
                weights->p_value < 1e-6 ? "<" : "=", fmax(weights->p_value, 1e-6));
    else if (isnan(weights->p_value))
        cli_say(cli,
                INDENT "people gave too few answers each to test whether they weight the map differently\n");
    else
        cli_say(cli, INDENT "no evidence that people weight the map differently (p = %.2g)\n",
                weights->p_value);
    if (!differ)
        cli_say(cli, INDENT "the weights are on dim1, dim2, ... as written, and are mostly noise\n");
    json_t *axes = json_array();
    for (size_t a = 0; a < weights->axes->rows; a++) {
        const double share = weights->shares->data[a], spread = weights->spread->data[a];
        json_array_append_new(axes, json_pack("{so so so}", "direction",
                                              point_json(weights->axes, a, SIZE_MAX), "variance_share",
                                              json_measure(share), "weight_sd", json_measure(spread)));
        if (!differ)
            continue;
        cli_say(cli, INDENT "axis %zu =", a + 1);
        for (size_t k = 0; k < weights->axes->cols; k++)
            cli_say(cli, " %+.2f dim%zu", matrix_row(weights->axes, a)[k], k + 1);
        cli_say(cli, "  (%.0f%% of the variance; weights' SD %.2f)\n", 100 * share, spread);
    }
    json_object_update_new(result, json_pack("{so sb so}", "p_value", json_measure(weights->p_value),
                                             "differ", differ, "axes", axes));
}

static void report_clusters(const Cli *cli, const AxisWeights *weights, json_t *result) {
    const size_t count = weights->centres->rows;
    if (count == 1)
        cli_say(cli, "Clusters      1: the answers show no separate groups of people\n");
    else
        cli_say(cli, "Clusters      %zu\n", count);
    json_t *clusters = json_array();
    for (size_t c = 0; c < count; c++) {
        size_t size = 0;
        for (size_t i = 0; i < weights->memberships->rows; i++)
            size += axis_weights_cluster(weights, i) == c;
        json_array_append_new(clusters, json_pack("{sI so}", "participants", (json_int_t)size, "weights",
                                                  point_json(weights->centres, c, SIZE_MAX)));
        if (count == 1)
            continue;
        cli_say(cli, INDENT "%zu: %zu participants, with weights", c + 1, size);
        for (size_t k = 0; k < weights->centres->cols; k++)
            cli_say(cli, "%s %.2f", k ? "," : "", matrix_row(weights->centres, c)[k]);
        cli_say(cli, "\n");
    }
    json_object_set_new(result, "clusters", clusters);
}

static void report(const FitOutcome *outcome, const People *people) {
    json_t *result = json_object();
    report_fits(outcome->cli, people, result);
    if (people->weights) {
        report_axes(outcome->cli, people->weights, result);
        report_clusters(outcome->cli, people->weights, result);
    } else {
        cli_say(outcome->cli, INDENT "weights and clusters need a map of distances in 2 to %d dimensions\n",
                CONTRAST_MAX_DIMS);
    }
    json_object_set_new(outcome->result, "individual_differences", result);
}

static bool run(const FitOutcome *outcome, void *state, GError **error) {
    const FurtherOutput *table = state;
    if (!table->output)
        return true;
    g_autoptr(Panel) panel = panel_new(outcome->judgments, outcome->filter, false);
    FitOptions options = *outcome->options;
    options.starts = MIN(options.starts, MAX_STARTS);
    progress_say(outcome->progress, "fitting the group without each participant");
    g_autofree Accuracy *fits = group_fit_measure(panel, &options, FOLDS, SIZE_MAX, error);
    if (!fits && !pieces_left_to_others(error))
        return false;
    progress_say(outcome->progress, "estimating the participants' weights");
    const Matrix *points = outcome->fit->points;
    const bool weighable = !options.model->sparse && points->cols > 1 && points->cols <= CONTRAST_MAX_DIMS;
    g_autoptr(AxisWeights) weights =
        weighable ? axis_weights_estimate(panel, outcome->filter, points, &options, error) : NULL;
    if (weighable && !weights)
        return false;
    if (shards_are_partial(options.shards))
        return true;
    if (atomic_load(options.stop))
        return tercet_fail(error, TERCET_ERROR_CANCELLED, "the fit was stopped");
    progress_hide(outcome->progress);

    const People people = {panel, fits, weights};
    write_people(output_file(table->output), &people);
    if (!output_commit(table->output, error))
        return false;
    report(outcome, &people);
    cli_say(outcome->cli, "Wrote the participants to %s\n", table->path);
    return true;
}

const FitExtra fit_extra_people = {sizeof(FurtherOutput), add_options, prepare, run, clear};
