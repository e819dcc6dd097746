#include "cli/fit/choice.h"
#include "cli/fit/report.h"
#include "cli/shared/analysis_files.h"
#include "cli/shared/further_output.h"
#include "cli/shared/lists.h"
#include "cli/shared/sharding.h"
#include "embed/final_fit.h"
#include "io/item_table.h"
#include "stats/procrustes.h"

#define UNSET G_MININT
#define GRID_DIMS "1-10"

typedef struct {
    ChoiceOptions choice;
    int starts; /* or UNSET */
    char *align_path;
    Matrix *align; /* by the judgments' item numbers; or NULL */
    Grid grid;
    Sharding sharding;
    json_t *typed; /* the options that shards must agree on */
} Request;

static void request_clear(Request *request) {
    g_free(request->align_path);
    matrix_free(request->align);
    g_clear_pointer(&request->grid.models, g_ptr_array_unref);
    g_clear_pointer(&request->grid.dims, g_array_unref);
    g_clear_pointer(&request->grid.penalties, g_array_unref);
    sharding_clear(&request->sharding);
    json_decref(request->typed);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool is_auto(const char *typed) {
    return !typed || g_ascii_strcasecmp(typed, "auto") == 0;
}

static bool parse_number(const char *option, const char *typed, double min, double max, double *value,
                         GError **error) {
    if (is_auto(typed))
        return true;
    char *end;
    *value = g_ascii_strtod(typed, &end);
    if (end == typed || *end)
        return tercet_fail(error, TERCET_ERROR_USAGE, "%s takes a number or auto, not \"%s\"%s", option,
                           typed, strpbrk(end, ",-") ? "; a list needs --grid" : "");
    return cli_check_range(option, *value, min, max, error);
}

static bool parse_grid(const char *models, const char *dims, const char *penalties, Request *request,
                       GError **error) {
    Grid *grid = &request->grid;
    request->choice.grid = grid;
    if (!(grid->dims =
              list_of_numbers("--dims", is_auto(dims) ? GRID_DIMS : dims, 1, FIT_MAX_DIMS, true, error)))
        return false;
    if (!is_auto(penalties) &&
        !(grid->penalties = list_of_numbers("--penalty", penalties, 0, FINAL_FIT_MAX_PENALTY, false, error)))
        return false;
    if (is_auto(models))
        return !grid->penalties ||
               tercet_fail(
                   error, TERCET_ERROR_USAGE,
                   "a --penalty means something else in each model, so --grid needs a --model with it");
    g_auto(GStrv) names = list_of_words("--model", models, error);
    grid->models = g_ptr_array_new();
    for (char **name = names; names && *name; name++) {
        const NoiseModel *model = scoring_find_model(*name, "auto", error);
        if (!model)
            return false;
        g_ptr_array_add(grid->models, (void *)model);
    }
    return names;
}

static bool parse_setting(const char *model, const char *typed_dims, const char *penalty,
                          ChoiceOptions *options, GError **error) {
    double dims = 0;
    if (!parse_number("--dims", typed_dims, 1, FIT_MAX_DIMS, &dims, error) ||
        !parse_number("--penalty", penalty, 0, FINAL_FIT_MAX_PENALTY, &options->penalty, error))
        return false;
    options->dims = (size_t)dims;
    if (dims != floor(dims))
        return tercet_fail(error, TERCET_ERROR_USAGE, "--dims must be a whole number");
    return final_fit_set_model(options, model, error);
}

static bool parse(Cli *cli, Request *request, char **test_path, GError **error) {
    int starts = UNSET, threads = 0;
    gint64 seed = FINAL_FIT_DEFAULT_SEED;
    gboolean grid = FALSE;
    g_autofree char *typed_dims = NULL, *model = NULL, *typed_penalty = NULL;
    const GOptionEntry entries[] = {
        {"dims", 0, 0, G_OPTION_ARG_FILENAME, &typed_dims, "Dimensions (default: auto)", "N|auto"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &model,
         "ckl, ste, tste, gnmds, soe, or spose for odd-one-out (default: auto)", "NAME|auto"},
        {"penalty", 0, 0, G_OPTION_ARG_FILENAME, &typed_penalty,
         "Weight of the points' size; without --model it means ckl (default: auto)", "X|auto"},
        {"grid", 0, 0, G_OPTION_ARG_NONE, &grid,
         "Try every combination of those three, which may be lists (default --dims: " GRID_DIMS ")", NULL},
        {"starts", 0, 0, G_OPTION_ARG_INT, &starts,
         "Starts; the first is a guess from the answers, and the best is kept (default: " G_STRINGIFY(
             FIT_DEFAULT_STARTS) ", fewer for large fits)",
         "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &seed,
         "Seed of the folds and starts (default: " G_STRINGIFY(FINAL_FIT_DEFAULT_SEED) ")", "N"},
        {"threads", 0, 0, G_OPTION_ARG_INT, &threads, "Threads (default: all cores); the result is the same",
         "N"},
        {"test", 0, 0, G_OPTION_ARG_FILENAME, test_path,
         "Score the fit on these judgments, which take no part in it", "FILE"},
        {"align", 0, 0, G_OPTION_ARG_FILENAME, &request->align_path,
         "Turn the map to face as this embedding does", "FILE"},
        {0},
    };
    sharding_add_options(cli, &request->sharding);
    if (!cli_parse(cli, entries, error) ||
        (starts != UNSET && !cli_check_range("--starts", starts, 1, FINAL_FIT_MAX_STARTS, error)) ||
        !cli_check_range("--threads", threads, 0, FINAL_FIT_MAX_THREADS, error))
        return false;
    request->choice = (ChoiceOptions){.penalty = NAN, .seed = seed, .threads = threads};
    request->starts = starts;
    request->typed = json_pack("{sb ss* ss* ss* so* sI}", "grid", grid, "model",
                               is_auto(model) ? NULL : model, "dims", is_auto(typed_dims) ? NULL : typed_dims,
                               "penalty", is_auto(typed_penalty) ? NULL : typed_penalty, "starts",
                               starts == UNSET ? NULL : json_integer(starts), "seed", (json_int_t)seed);
    for (size_t i = 0; *test_path && i < cli->count; i++)
        if (same_file(*test_path, cli->args[i]))
            return tercet_fail(error, TERCET_ERROR_USAGE,
                               "--test %s is fitted too, so its accuracy would be no test", *test_path);
    return grid ? parse_grid(model, typed_dims, typed_penalty, request, error)
                : parse_setting(model, typed_dims, typed_penalty, &request->choice, error);
}

/* The --test file, screened on its own by the same rules. */
typedef struct {
    Judgments *judgments;
    Selection *selection;
    uint32_t *fitted_item; /* for each of its items, or NAMES_NONE */
} TestFile;

static void test_file_clear(TestFile *test) {
    selection_free(test->selection);
    judgments_free(test->judgments);
    g_free(test->fitted_item);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TestFile, test_file_clear)

static bool test_file_read(TestFile *test, const char *path, const AnalysisFiles *files, JudgmentKind kind,
                           GError **error) {
    Judgments *judgments = test->judgments = judgments_new();
    if (!judgment_input_append(judgments, path, &files->input, error))
        return false;
    SelectionOptions wanted = files->wanted;
    wanted.dropped = NULL; /* they have no place, so they go unscored */
    /* A file that names no task or condition is taken to be of the chosen one. */
    if (judgments->question_count == 1 && g_str_equal(judgments->questions->task, kind_names[kind]))
        wanted.task = NULL;
    if (judgments->question_count == 1 && !*judgments->questions->condition)
        wanted.condition = NULL;
    if ((test->selection = selection_apply(judgments, kind, &wanted, error)) &&
        (test->fitted_item = scoring_match_items(judgments->items, files->judgments->items, error)))
        return true;
    g_prefix_error(error, "--test %s: ", path);
    return false;
}

static bool read_alignment(Request *request, const Judgments *judgments, GError **error) {
    if (request->choice.model && request->choice.model->sparse)
        return tercet_fail(error, TERCET_ERROR_USAGE, "--align would spoil the axes of a sparse model");
    g_autoptr(Names) items = NULL;
    g_autoptr(Matrix) points = item_matrix_read(request->align_path, NULL, &items, error);
    g_autofree uint32_t *rows = points ? scoring_match_items(judgments->items, items, error) : NULL;
    request->align = rows ? scoring_renumber(points, rows, names_count(judgments->items)) : NULL;
    return request->align;
}

static FitScores score(const NoiseModel *model, const Matrix *points, const Judgments *judgments,
                       const TestFile *test) {
    FitScores scores = {
        .train = accuracy_under(model, points, judgments, only_role(ROLE_TRAIN)),
        .held_out = score_measure(model, points, judgments, only_role(ROLE_TEST)),
        .validation = score_measure(model, points, judgments, only_role(ROLE_VALIDATION)),
        .has_test_file = test->judgments,
    };
    if (test->judgments) {
        g_autoptr(Matrix) renumbered =
            scoring_renumber(points, test->fitted_item, names_count(test->judgments->items));
        scores.test_file =
            score_measure(model, renumbered, test->judgments, (RowFilter){ANY_QUESTION, SCORED_ROLES});
    }
    return scores;
}

static void say_trial(void *progress, size_t trial, const FitOptions *setting) {
    progress_say(progress, "cross-validating setting %zu: %s in %zu-D, penalty %g", trial,
                 setting->model->title, setting->dims, setting->penalty);
}

static void say_iteration(void *progress, FitProgress at) {
    progress_say(progress, "fitting: start %zu, iteration %zu, objective %.6f", at.start + 1, at.iteration,
                 at.objective);
}

static void warn(const Choice *choice, const Fit *fit) {
    if (choice->chosen && !choice->beats_guessing)
        fputs("tercet fit: no setting predicts held-out answers clearly better than guessing, so the map may "
              "be noise\n",
              stderr);
    if (!fit->converged)
        fputs("tercet fit: the fit has not converged; try a larger --penalty or fewer --dims\n", stderr);
}

/* Refits start from the chosen setting, so shards that cannot hear each other share out one or the other. */
static bool open_shards(Request *request, const FitPlan *plan, GError **error) {
    if (!sharding_wanted(&request->sharding))
        return true;
    if (!request->choice.grid && !json_object_size(plan->refits))
        return tercet_fail(
            error, TERCET_ERROR_USAGE,
            "there is nothing for shards to share, since each step of the usual search starts from the last; "
            "add --grid, or --ellipses, --split-half, --learning-curve or --participants");
    if (request->choice.grid && json_object_size(plan->refits))
        return tercet_fail(
            error, TERCET_ERROR_USAGE,
            "--%s must wait for the choice; run the --grid without it, and then a second job with the chosen "
            "--model, --dims and --penalty",
            json_object_iter_key(json_object_iter(plan->refits)));
    json_object_update(request->typed, plan->refits);
    const Matrix *align = request->align;
    g_autofree char *input = sharding_hash_judgments(plan->judgments);
    g_autofree char *facing =
        align ? g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)align->data,
                                            align->rows * align->cols * sizeof *align->data)
              : NULL;
    if (facing)
        json_object_set_new(request->typed, "align", json_string(facing));
    if (!sharding_open(&request->sharding, "fit", input, request->typed, error))
        return false;
    request->choice.shards = request->sharding.shards;
    return true;
}

static bool run_extras(FitExtras *extras, FitOutcome outcome, GError **error) {
    FitOptions options = *outcome.options;
    /* The warm start has seen the rows that an extra may hold out. */
    options.starts += options.warm && !options.starts;
    options.warm = NULL;
    options.progress = NULL;
    outcome.options = &options;
    return fit_extras_run(extras, &outcome, error);
}

/* Chooses and scores on the training rows, fits those with the held-out ones, and reports. */
static bool analyse(Cli *cli, Request *request, AnalysisFiles *files, const Selection *selection,
                    const TestFile *test, FitExtras *extras, Progress *progress, GError **error) {
    const Judgments *judgments = selection->judgments;
    const RowFilter training = only_role(ROLE_TRAIN), fitted = FINAL_FIT_ROWS;
    g_autoptr(json_t) refits = json_object();
    const FitPlan plan = {judgments, fitted, request->choice.model, refits};
    if (!final_fit_check_rows(judgments, error) || !fit_extras_prepare(extras, &plan, error) ||
        !open_shards(request, &plan, error))
        return false;
    g_autoptr(Choice) choice = choice_make(judgments, training, &request->choice, error);
    if (!choice) {
        progress_hide(progress);
        return pieces_left_to_others(error) && sharding_finish(cli, &request->sharding, error);
    }
    FitOptions options = final_fit_options(&request->choice, choice, judgments);
    if (request->starts != UNSET)
        options.starts = (size_t)request->starts;
    options.progress = say_iteration;
    options.user = progress;
    AgreementRule rule;
    g_autoptr(Fit) fit = final_fit(judgments, training, &request->choice, &options, error);
    if (!fit || !agreement_rule_apply(&rule, choice, judgments, options, error))
        return false;
    const FitScores scores = score(options.model, fit->points, judgments, test);
    if (judgments_count(judgments, only_role(ROLE_TEST))) {
        fit_free(fit);
        if (!(fit = final_fit(judgments, fitted, &request->choice, &options, error)))
            return false;
    }
    progress_hide(progress);
    warn(choice, fit);
    if (request->align && !options.model->sparse)
        procrustes_align(fit->points, request->align);
    g_autoptr(json_t) result = selection_json(selection);
    const FitOutcome outcome = {cli, judgments, fitted, &options, fit, progress, result};
    if (shards_are_partial(options.shards))
        return run_extras(extras, outcome, error) && sharding_finish(cli, &request->sharding, error);
    if (files->output)
        embedding_write(output_file(files->output), judgments->items, fit->points);
    if (!analysis_files_commit(files, error))
        return false;

    cli->json |= files->table_on_stdout;
    selection_say(cli, selection);
    if (test->selection && test->selection->excluded_rows)
        cli_say(cli, "              the same rules left out %zu answers of the test file\n",
                test->selection->excluded_rows);
    fit_choice_report(cli, choice, &rule, result);
    fit_report_fit(&outcome);
    fit_report_items(&outcome);
    fit_report_scores(&outcome, &scores);
    if (!run_extras(extras, outcome, error))
        return false;
    analysis_files_say(cli, files, "the coordinates");
    return files->table_on_stdout || cli_result(cli, g_steal_pointer(&result));
}

static bool run(Cli *cli, GError **error) {
    g_autoptr(Progress) progress = progress_new();
    g_auto(AnalysisFiles) files = {0};
    g_autofree char *test_path = NULL;
    g_auto(Request) request = {0};
    analysis_files_add_options(cli, &files, "Write item,dim1,dim2,...");
    g_autoptr(FitExtras) extras = fit_extras_new(cli);
    if (!parse(cli, &request, &test_path, error) || !analysis_files_open(cli, &files, test_path, error))
        return false;
    request.choice.stop = progress_stop_flag(progress);
    request.choice.progress = say_trial;
    request.choice.user = progress;
    const JudgmentKind kind = selection_embedded_kind(files.judgments, &files.wanted);
    g_autoptr(Selection) selection = selection_apply(files.judgments, kind, &files.wanted, error);
    g_auto(TestFile) test = {0};
    return selection && (!test_path || test_file_read(&test, test_path, &files, kind, error)) &&
           (!request.align_path || read_alignment(&request, files.judgments, error)) &&
           analyse(cli, &request, &files, selection, &test, extras, progress, error);
}

const Command command_fit = {
    .name = "fit",
    .arguments = "JUDGMENTS...",
    .min_args = 1,
    .max_args = SIZE_MAX,
    .summary = "Place items in a space that predicts triplet or odd-one-out judgments",
    .details =
        "Participants are excluded as by `tercet screen`. The model, dimension and penalty are chosen by\n"
        "cross-validation within the `train` rows. A fit to those is scored on the `test` and `validation`\n"
        "rows; the embedding that is written uses `train` and `test` together.\n\n"
        "Examples:\n"
        "  tercet fit responses.csv -o embedding.csv\n"
        "  tercet fit responses.csv --dims 2 --model ckl -o embedding.csv\n"
        "  tercet fit responses.csv --grid --model ckl,ste --dims 2-6,8 --shard 3/4\n"
        "  tercet fit train.csv --test test.csv --columns winner,loser,head -o embedding.csv\n"
        "  tercet fit odd.csv --columns kept,kept,odd --model spose -o embedding.csv\n",
    .group = GROUP_ANALYSIS,
    .figures = FIGURES_OF_ITEMS,
    .run = run,
};
