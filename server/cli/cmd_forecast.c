#include "cli/shared/forecasting.h"
#include "embed/scoring.h"
#include "io/csv_writer.h"

static void write_curve(FILE *file, const json_t *curve) {
    CsvWriter csv = {.file = file};
    fputs("answers,value,low,high\n", file);
    for (size_t i = 0; i < json_array_size(curve); i++) {
        const json_t *point = json_array_get(curve, i);
        for (const char *const *key = (const char *[]){"answers", "value", "low", "high", NULL}; *key; key++)
            csv_put_number(&csv, json_number_value(json_object_get(point, *key)));
        csv_end_row(&csv);
    }
}

static void say_band(const Cli *cli, const char *label, Band band, const char *remark) {
    cli_say(cli, "%-13s %.3f (%.3f to %.3f) %s\n", label, band.value, band.low, band.high, remark);
}

static void say_needed(const Cli *cli, const char *lead, const json_t *band, const char *noun) {
    cli_say(cli, "%s about %.0f %s (%.0f to %.0f)", lead, json_number_value(json_object_get(band, "value")),
            noun, json_number_value(json_object_get(band, "low")),
            json_number_value(json_object_get(band, "high")));
}

static void report(const Cli *cli, const Outlook *outlook, double target, const json_t *result) {
    const Forecast *forecast = outlook->forecast;
    const bool pairs = forecast->kind == KIND_PAIR;
    cli_say(cli, "Answers       %zu, about %zu items\n", forecast->answers, forecast->items);
    if (pairs) {
        say_band(cli, "Reliability", forecast_level(forecast, forecast->answers), "of the ranking");
        cli_say(cli, "Target        a reliability of %g", target);
    } else {
        cli_say(cli, "Fit           %s in %zu-D\n", outlook->fit.model->title, outlook->fit.dims);
        say_band(cli, "Accuracy", forecast_level(forecast, forecast->answers), "on new questions");
        say_band(cli, "Ceiling", forecast_ceiling(forecast), "for such a map, with endless answers");
        say_band(cli, "Share", forecast_share(forecast, forecast->answers),
                 "of the way from chance to there");
        cli_say(cli, "Target        a share of %g", target);
    }
    const bool reached = json_is_true(json_object_get(result, "reached"));
    if (reached)
        cli_say(cli, " has been reached");
    else
        say_needed(cli, " takes", json_object_get(result, "answers_needed"), "answers in all");
    if (!reached && outlook->yield > 0)
        say_needed(cli, ":\n             ", json_object_get(result, "more_participants"), "more people");
    cli_say(cli, "\n");
}

static bool run(Cli *cli, GError **error) {
    g_autoptr(Progress) progress = progress_new();
    g_auto(AnalysisFiles) files = {0};
    g_autofree char *model = NULL;
    double target = FORECAST_DEFAULT_TARGET;
    int dims = 0;
    gint64 seed = 1, at = 0;
    const GOptionEntry entries[] = {
        {"target", 0, 0, G_OPTION_ARG_DOUBLE, &target,
         "The share of the ceiling to reach; for pairs, the reliability (default: 0.95)", "X"},
        {"at", 0, 0, G_OPTION_ARG_INT64, &at, "Also say what so many answers in all would show", "N"},
        {"dims", 0, 0, G_OPTION_ARG_INT, &dims, "Dimensions (default: chosen by cross-validation)", "N"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &model, "The noise model, as for `tercet fit` (default: ckl)",
         "NAME"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &seed, "Seed of the folds and fits (default: 1)", "N"},
        {0},
    };
    analysis_files_add_options(cli, &files, "Write the curve: answers, value, low, high");
    if (!cli_parse(cli, entries, error) || !cli_check_range("--dims", dims, 0, FIT_MAX_DIMS, error) ||
        !cli_check_range("--target", target, FORECAST_MIN_TARGET, FORECAST_MAX_TARGET, error) ||
        !cli_check_range("--at", at, 0, 1e10, error))
        return false;
    g_auto(Outlook) outlook = {
        .fit = {dims, .seed = seed, .model = scoring_find_model(model ? model : "ckl", "", error)}};
    if (!outlook.fit.model)
        return false;
    if (!analysis_files_open(cli, &files, NULL, error) ||
        !outlook_make(&outlook, files.judgments, selection_kind(files.judgments, &files.wanted),
                      &files.wanted, progress, error))
        return false;
    g_autoptr(json_t) result = forecast_describe(outlook.forecast, target, outlook.yield);
    if (files.output)
        write_curve(output_file(files.output), json_object_get(result, "curve"));
    if (!analysis_files_commit(&files, error))
        return false;
    if (files.table_on_stdout)
        return true;
    selection_say(cli, outlook.selection);
    report(cli, &outlook, target, result);
    json_object_update_missing_new(result, selection_json(outlook.selection));
    if (at) {
        const Band then = forecast_measured(outlook.forecast, at);
        g_autofree char *label = g_strdup_printf("At %ld", at);
        say_band(cli, label, then, outlook.forecast->test_share > 0 ? "on the study's own test trials" : "");
        json_object_set_new(result, "at", band_json(then));
    }
    cli_say(cli, "The intervals are 90%%.\n");
    analysis_files_say(cli, &files, "the curve");
    return cli_result(cli, g_steal_pointer(&result));
}

const Command command_forecast = {
    .name = "forecast",
    .arguments = "JUDGMENTS...",
    .min_args = 1,
    .max_args = SIZE_MAX,
    .summary = "Say what more answers would bring, and how many more are needed",
    .details = "Extrapolates the learning curve of a map's accuracy, or of a ranking's reliability.\n\n"
               "Example: tercet forecast responses.csv --dims 2 -o curve.csv\n",
    .group = GROUP_ANALYSIS,
    .run = run,
};
