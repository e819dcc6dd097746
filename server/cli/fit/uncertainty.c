/* tercet fit: the noise ceiling, --ellipses, --split-half and --learning-curve. */
#include "cli/fit/extra.h"
#include "cli/shared/figure_data.h"
#include "cli/shared/further_output.h"
#include "io/csv_writer.h"
#include "io/item_table.h"
#include "uncertainty/bootstrap.h"
#include "uncertainty/ceiling.h"
#include "uncertainty/learning_curve.h"
#include "uncertainty/split_half.h"

#define MIN_REPLICATES 20
#define MAX_REPLICATES 100000
#define INDENT "              "

typedef struct {
    FurtherOutput ellipses, curve;
    int replicates;
    gboolean split_half;
} Wanted;

static const char *const unit_names[] = {[UNIT_PARTICIPANT] = "participants", [UNIT_QUESTION] = "questions"};

static void add_options(Cli *cli, void *state) {
    Wanted *wanted = state;
    wanted->replicates = BOOTSTRAP_DEFAULT_REPLICATES;
    further_output_add_option(cli, &wanted->ellipses, "ellipses",
                              "Write each item's standard errors and 95% confidence ellipse");
    const GOptionEntry entries[] = {
        {"replicates", 0, 0, G_OPTION_ARG_INT, &wanted->replicates,
         "Bootstrap refits for --ellipses (default: " G_STRINGIFY(BOOTSTRAP_DEFAULT_REPLICATES) ")", "N"},
        {"split-half", 0, 0, G_OPTION_ARG_NONE, &wanted->split_half,
         "Report how alike the maps of two halves of the participants are", NULL},
        {0},
    };
    cli_add_options(cli, entries);
    further_output_add_option(cli, &wanted->curve, "learning-curve",
                              "Write held-out accuracy against the number of answers");
}

static bool prepare(const FitPlan *plan, void *state, GError **error) {
    Wanted *wanted = state;
    if (wanted->replicates != BOOTSTRAP_DEFAULT_REPLICATES && !wanted->ellipses.path)
        return tercet_fail(error, TERCET_ERROR_USAGE, "--replicates needs --ellipses FILE.csv");
    if (wanted->ellipses.path && plan->model && !bootstrap_suits(plan->model, error))
        return false;
    g_autoptr(Units) questions =
        wanted->curve.path ? units_collect(plan->judgments, plan->filter, UNIT_QUESTION) : NULL;
    if (questions && !learning_curve_suits(questions, error))
        return false;
    if (wanted->ellipses.path)
        json_object_update_new(plan->refits,
                               json_pack("{sb si}", "ellipses", true, "replicates", wanted->replicates));
    if (wanted->split_half)
        json_object_set_new(plan->refits, "split-half", json_true());
    if (wanted->curve.path)
        json_object_set_new(plan->refits, "learning-curve", json_true());
    return cli_check_range("--replicates", wanted->replicates, MIN_REPLICATES, MAX_REPLICATES, error) &&
           further_output_open(&wanted->ellipses, error) && further_output_open(&wanted->curve, error);
}

static void clear(void *state) {
    Wanted *wanted = state;
    further_output_clear(&wanted->ellipses);
    further_output_clear(&wanted->curve);
}

static void report_ceiling(const FitOutcome *outcome) {
    const Ceiling ceiling = ceiling_measure(outcome->judgments, outcome->filter.question);
    if (!ceiling.questions) {
        json_object_set_new(outcome->result, "noise_ceiling", json_null());
        return;
    }
    cli_say(
        outcome->cli,
        "Noise ceiling %.3f (95%% interval %.3f to %.3f), the most that any map can expect to score,\n" INDENT
        "from %zu answers to %zu %s questions\n",
        ceiling.estimate, ceiling.low, ceiling.high, ceiling.answers, ceiling.questions,
        ceiling.of_validation ? "validation" : "repeated");
    json_object_set_new(outcome->result, "noise_ceiling",
                        json_pack("{sf sf sf sf sf sI sI ss}", "estimate", ceiling.estimate, "low",
                                  ceiling.low, "high", ceiling.high, "uncorrected", ceiling.majority,
                                  "chance", ceiling.chance, "questions", (json_int_t)ceiling.questions,
                                  "answers", (json_int_t)ceiling.answers, "from",
                                  ceiling.of_validation ? "validation" : "repeats"));
}

typedef struct {
    Progress *progress;
    const char *name;
} Stage;

static void show_stage(void *user, size_t done, size_t of) {
    const Stage *stage = user;
    progress_say(stage->progress, "%s %zu of %zu", stage->name, done, of);
}

static void write_regions_header(CsvWriter *csv, size_t dims) {
    csv_put_text(csv, "item");
    for (size_t k = 0; k < 2 * dims; k++) {
        g_autofree char *name = g_strdup_printf("%s%zu", k < dims ? "dim" : "se", k % dims + 1);
        csv_put_text(csv, name);
    }
    const char *const ellipse[] = {"semi_major", "semi_minor", "angle"};
    for (size_t i = 0; dims > 1 && i < G_N_ELEMENTS(ellipse); i++)
        csv_put_text(csv, ellipse[i]);
    csv_put_text(csv, "df");
    csv_put_text(csv, "radius");
    for (size_t j = 0; j < dims; j++)
        for (size_t k = j + 1; k < dims; k++) {
            g_autofree char *name = g_strdup_printf("cov%zu_%zu", j + 1, k + 1);
            csv_put_text(csv, name);
        }
    csv_end_row(csv);
}

static void write_region(CsvWriter *csv, const Bootstrap *bootstrap, const Matrix *points, size_t item) {
    const size_t dims = points->cols;
    const double *covariance = matrix_row(bootstrap->covariances, item);
    for (size_t k = 0; k < dims; k++)
        csv_put_number(csv, matrix_row(points, item)[k]);
    for (size_t k = 0; k < dims; k++)
        csv_put_float(csv, (float)sqrt(covariance[k * dims + k]));
    if (dims > 1) {
        const Ellipse ellipse = bootstrap_ellipse(bootstrap, item);
        csv_put_float(csv, (float)ellipse.major);
        csv_put_float(csv, (float)ellipse.minor);
        csv_put_float(csv, (float)ellipse.angle);
    }
    csv_put_float(csv, (float)bootstrap->df[item]);
    csv_put_float(csv, (float)bootstrap_radius(bootstrap, item, dims));
    for (size_t j = 0; j < dims; j++)
        for (size_t k = j + 1; k < dims; k++)
            csv_put_float(csv, (float)covariance[j * dims + k]);
    csv_end_row(csv);
}

static void write_regions(FILE *file, const Names *items, const Bootstrap *bootstrap, const Matrix *points) {
    CsvWriter csv = {.file = file};
    write_regions_header(&csv, points->cols);
    g_autofree uint32_t *order = items_in_order(items);
    for (size_t i = 0; i < names_count(items); i++) {
        if (isnan(*matrix_row(points, order[i])))
            continue;
        csv_put_text(&csv, names_get(items, order[i]));
        write_region(&csv, bootstrap, points, order[i]);
    }
}

/* What a figure needs to draw each item's ellipse in the plane of any two dimensions. */
static json_t *regions_json(const Names *items, const Bootstrap *bootstrap, const Matrix *points) {
    json_t *regions = json_array();
    g_autofree uint32_t *order = items_in_order(items);
    for (const uint32_t *item = order; item < order + names_count(items); item++) {
        if (isnan(*matrix_row(points, *item)))
            continue;
        const double radius = bootstrap_radius(bootstrap, *item, MIN(points->cols, 2));
        json_t *region = isnan(radius) ? json_null()
                                       : json_pack("{sf so}", "radius", radius, "covariance",
                                                   point_json(bootstrap->covariances, *item, SIZE_MAX));
        json_array_append_new(regions, json_pack("{ss so so}", "item", names_get(items, *item), "at",
                                                 point_json(points, *item, SIZE_MAX), "region", region));
    }
    return regions;
}

/* Answers that the same person gave count as independent then, which the user must know. */
static void say_why_questions(const FitOutcome *outcome, UnitKind unit) {
    if (unit != UNIT_QUESTION)
        return;
    cli_say(outcome->cli, INDENT "(%s, so differences between people are not allowed for)\n",
            units_participants(outcome->judgments, outcome->filter) ? "there are too few participants"
                                                                    : "the answers have no participant ids");
}

static bool report_ellipses(const FitOutcome *outcome, const Wanted *wanted, GError **error) {
    const Matrix *points = outcome->fit->points;
    const Refits refits = {*outcome->options, show_stage, &(Stage){outcome->progress, "bootstrap"}};
    g_autoptr(Bootstrap) bootstrap =
        bootstrap_run(outcome->judgments, outcome->filter, points, wanted->replicates, &refits, error);
    if (!bootstrap)
        return false;
    write_regions(output_file(wanted->ellipses.output), outcome->judgments->items, bootstrap, points);
    size_t without = 0;
    for (size_t item = 0; item < points->rows; item++)
        without += !isnan(*matrix_row(points, item)) &&
                   isnan(bootstrap_radius(bootstrap, item, MIN(points->cols, 2)));

    progress_hide(outcome->progress);
    cli_say(outcome->cli, "Ellipses      from %zu bootstrap refits over %zu %s, in %s\n",
            bootstrap->replicates, bootstrap->units, unit_names[bootstrap->unit], wanted->ellipses.path);
    if (bootstrap->runs.factor > 1)
        cli_say(outcome->cli,
                INDENT
                "(the answers have no participant ids, but their order shows that people differ,\n" INDENT
                "so the ellipses are %.2f times as wide)\n",
                sqrt(bootstrap->runs.factor));
    else
        say_why_questions(outcome, bootstrap->unit);
    if (isfinite(bootstrap->relative_error))
        cli_say(outcome->cli, INDENT "the standard error of a position is about %.0f%% of the map's radius\n",
                100 * bootstrap->relative_error);
    if (without)
        cli_say(outcome->cli,
                INDENT
                "items without an ellipse, being in fewer than %zu answers or had by too few %s: %zu\n",
                bootstrap_least_answers(points->cols), unit_names[bootstrap->unit], without);
    json_object_set_new(outcome->result, "bootstrap",
                        json_pack("{ss sI sI sf so sI so}", "over", unit_names[bootstrap->unit], "units",
                                  (json_int_t)bootstrap->units, "replicates",
                                  (json_int_t)bootstrap->replicates, "run_factor", bootstrap->runs.factor,
                                  "relative_error", json_measure(bootstrap->relative_error),
                                  "items_without_ellipse", (json_int_t)without, "items",
                                  regions_json(outcome->judgments->items, bootstrap, points)));
    return true;
}

static bool report_split_half(const FitOutcome *outcome, GError **error) {
    const Refits refits = {*outcome->options, show_stage, &(Stage){outcome->progress, "split"}};
    SplitHalf halves;
    if (!split_half_run(outcome->judgments, outcome->filter, &refits, &halves, error))
        return false;
    progress_hide(outcome->progress);
    cli_say(outcome->cli,
            "Reliability   %.3f (Spearman-Brown); the distances from two halves of the %s\n" INDENT
            "correlate at %.3f (%.3f to %.3f over %d splits), with a Procrustes r2 of %.3f\n",
            halves.reliability, unit_names[halves.unit], halves.correlation, halves.lowest, halves.highest,
            SPLIT_HALF_SPLITS, halves.procrustes_r2);
    say_why_questions(outcome, halves.unit);
    json_object_set_new(outcome->result, "split_half",
                        json_pack("{ss si so so so so so}", "over", unit_names[halves.unit], "splits",
                                  SPLIT_HALF_SPLITS, "reliability", json_measure(halves.reliability),
                                  "correlation", json_measure(halves.correlation), "lowest",
                                  json_measure(halves.lowest), "highest", json_measure(halves.highest),
                                  "procrustes_r2", json_measure(halves.procrustes_r2)));
    return true;
}

static bool report_curve(const FitOutcome *outcome, const FurtherOutput *table, GError **error) {
    const Refits refits = {*outcome->options, show_stage, &(Stage){outcome->progress, "learning curve"}};
    CurveStep steps[CURVE_STEPS];
    if (!learning_curve_run(outcome->judgments, outcome->filter, &refits, steps, error))
        return false;
    progress_hide(outcome->progress);
    cli_say(outcome->cli, "Learning      held-out accuracy by answers fitted, in %s\n", table->path);
    CsvWriter csv = {.file = output_file(table->output)};
    fputs("answers,accuracy,se\n", csv.file);
    json_t *curve = json_array();
    for (size_t i = 0; i < CURVE_STEPS; i++) {
        const json_int_t answers = llround(steps[i].answers);
        csv_put_integer(&csv, answers);
        csv_put_number(&csv, steps[i].accuracy);
        csv_put_number(&csv, steps[i].error);
        csv_end_row(&csv);
        cli_say(outcome->cli, INDENT "%.4f (se %.4f) with %lld\n", steps[i].accuracy, steps[i].error,
                answers);
        json_array_append_new(curve, json_pack("{sI sf sf}", "answers", answers, "accuracy",
                                               steps[i].accuracy, "se", steps[i].error));
    }
    json_object_set_new(outcome->result, "learning_curve", curve);
    return true;
}

static bool run(const FitOutcome *outcome, void *state, GError **error) {
    const Wanted *wanted = state;
    if (!shards_are_partial(outcome->options->shards))
        report_ceiling(outcome);
    if (wanted->ellipses.output &&
        !(report_ellipses(outcome, wanted, error) && output_commit(wanted->ellipses.output, error)) &&
        !pieces_left_to_others(error))
        return false;
    if (wanted->split_half && !report_split_half(outcome, error) && !pieces_left_to_others(error))
        return false;
    return !wanted->curve.output ||
           (report_curve(outcome, &wanted->curve, error) && output_commit(wanted->curve.output, error));
}

const FitExtra fit_extra_uncertainty = {sizeof(Wanted), add_options, prepare, run, clear};
