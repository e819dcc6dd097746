#include "cli/plan/plan.h"
#include "cli/shared/data_folder.h"
#include "cli/shared/forecasting.h"
#include "rank/quality.h"
#include "study/study_keys.h"
#include "uncertainty/ceiling.h"

#define DEFAULT_EXCLUSIONS 15.0
#define DEFAULT_SECONDS 3.0
#define OVERHEAD_MINUTES 2.0 /* for consent and instructions */
/* A pilot that has come less far than this cannot tell its ceiling from its pace. */
#define PILOT_MIN_SHARE 0.5

enum { UNSET = INT_MIN, DEFAULT_TRIALS = 200, DEFAULT_DIMS = 2, MAX_ITEMS = 1000000, PILOT_MIN_PEOPLE = 10 };

static const double usual_ceilings[] = {[KIND_TRIPLET] = 0.72, [KIND_PAIR] = 0.8, [KIND_ODD_ONE_OUT] = 0.62};

/* As typed: UNSET, NaN or NULL where nothing was. */
typedef struct {
    int items, dims, trials, extra[LIST_COUNT];
    double target, ceiling, pay, hourly, seconds, fee, exclusions;
    gint64 seed;
    char *type, *pilot, *study, *folder;
    AnalysisFiles files;
} Options;

static void options_clear(Options *options) {
    g_free(options->type);
    g_free(options->pilot);
    g_free(options->study);
    g_free(options->folder);
    analysis_files_clear(&options->files);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool check_count(const char *option, int value, double min, double max, GError **error) {
    return value == UNSET || cli_check_range(option, value, min, max, error);
}

static bool check_number(const char *option, double value, double min, double max, GError **error) {
    return isnan(value) || cli_check_range(option, value, min, max, error);
}

static bool check_percent(const char *option, double value, double max, GError **error) {
    if (value > 0 && value < 1)
        return tercet_fail(error, TERCET_ERROR_USAGE, "%s is in percent; for %g%%, give %g", option,
                           100 * value, 100 * value);
    return check_number(option, value, 0, max, error);
}

static bool check_options(const Options *o, GError **error) {
    const bool has_study = o->study;
    if (!has_study && o->items == UNSET && !o->pilot)
        return tercet_fail(error, TERCET_ERROR_USAGE, "give a study file, or the number of --items");
    if (has_study && o->type)
        return tercet_fail(error, TERCET_ERROR_USAGE, "a study has its own types; choose one with --task");
    if (!isnan(o->pay) && !isnan(o->hourly))
        return tercet_fail(error, TERCET_ERROR_USAGE, "give --pay or --hourly, not both");
    if (o->pilot && !isnan(o->ceiling))
        return tercet_fail(error, TERCET_ERROR_USAGE, "a pilot shows the ceiling, so leave out --ceiling");
    return check_count("--dims", o->dims, 1, PROSPECT_MAX_DIMS, error) &&
           check_count("--items", o->items, PROSPECT_MIN_ITEMS, MAX_ITEMS, error) &&
           check_count("--trials", o->trials, 1, MAX_TRIALS, error) &&
           check_count("--validation", o->extra[LIST_VALIDATION], 0, MAX_TRIALS, error) &&
           check_count("--practice", o->extra[LIST_PRACTICE], 0, MAX_TRIALS, error) &&
           check_count("--checks", o->extra[LIST_CHECKS], 0, MAX_TRIALS, error) &&
           check_number("--target", o->target, FORECAST_MIN_TARGET, FORECAST_MAX_TARGET, error) &&
           check_number("--pay", o->pay, 0, 1e7, error) &&
           check_number("--hourly", o->hourly, 0, 1e7, error) &&
           check_number("--seconds", o->seconds, 0.1, 600, error) &&
           check_percent("--fee", o->fee, 500, error) &&
           check_percent("--exclusions", o->exclusions, 90, error);
}

static bool parse(Cli *cli, Options *o, GError **error) {
    const GOptionEntry entries[] = {
        {"items", 0, 0, G_OPTION_ARG_INT, &o->items, "How many items (default: the study's, or the pilot's)",
         "N"},
        {"type", 0, 0, G_OPTION_ARG_FILENAME, &o->type,
         "Without a study: triplet (default), odd_one_out or pair", "TYPE"},
        {"target", 0, 0, G_OPTION_ARG_DOUBLE, &o->target,
         "The share of the ceiling to reach; for pairs, the reliability (default: stop_at, or 0.95)", "X"},
        {"dims", 0, 0, G_OPTION_ARG_INT, &o->dims, "Dimensions (default: the study's, the pilot's, or 2)",
         "N"},
        {"ceiling", 0, 0, G_OPTION_ARG_DOUBLE, &o->ceiling,
         "How often an answer agrees with a perfect map or ranking (default: 0.72; odd one out 0.62; pairs "
         "0.8)",
         "X"},
        {"pilot", 0, 0, G_OPTION_ARG_FILENAME, &o->pilot, "Take the noise from these judgments", "FILE"},
        {"trials", 0, 0, G_OPTION_ARG_INT, &o->trials,
         "Ordinary trials for each person (default: the study's, or 200)", "N"},
        {"validation", 0, 0, G_OPTION_ARG_INT, &o->extra[LIST_VALIDATION], "Validation trials besides those",
         "N"},
        {"practice", 0, 0, G_OPTION_ARG_INT, &o->extra[LIST_PRACTICE], "Practice trials besides those", "N"},
        {"checks", 0, 0, G_OPTION_ARG_INT, &o->extra[LIST_CHECKS], "Attention checks besides those", "N"},
        {"exclusions", 0, 0, G_OPTION_ARG_DOUBLE, &o->exclusions,
         "Participants who will be excluded (default: as in the pilot, or 15)", "PERCENT"},
        {"pay", 0, 0, G_OPTION_ARG_DOUBLE, &o->pay, "Pay for each participant", "AMOUNT"},
        {"hourly", 0, 0, G_OPTION_ARG_DOUBLE, &o->hourly, "Or the pay for an hour", "AMOUNT"},
        {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &o->seconds, "That a trial takes (default: 3)", "S"},
        {"fee", 0, 0, G_OPTION_ARG_DOUBLE, &o->fee, "That the platform adds to the pay (default: 0)",
         "PERCENT"},

        {"seed", 0, 0, G_OPTION_ARG_INT64, &o->seed, "Seed of the simulations (default: 1)", "N"},
        {0},
    };
    analysis_files_add_options(cli, &o->files, "Write the curves of both samplers");
    data_folder_add_option(cli, &o->folder);
    data_folder_add_study_option(cli, &o->study);
    return cli_parse(cli, entries, error) && data_folder_take_study(cli, 0, &o->study, error) &&
           check_options(o, error);
}

static bool read_design(const Cli *cli, const Options *options, Plan *plan, GError **error) {
    const char *task = options->files.wanted.task;
    if (options->study && !data_folder_is_meant(cli, options->folder, options->study))
        return plan_read_file(options->study, task, &plan->terms, &plan->guess, error);
    if (options->study)
        return plan_read_stored(data_folder_or_default(options->folder), options->study, task, &plan->terms,
                                &plan->guess, error);
    if (!options->type)
        return true;
    g_autofree char *name = g_strdelimit(g_ascii_strdown(options->type, -1), "- ", '_');
    plan->terms.type = task_type_find(name);
    return (plan->terms.type && task_type_takes(plan->terms.type, "stop_at")) ||
           tercet_fail(error, TERCET_ERROR_USAGE, "--type must be triplet, odd_one_out or pair, not \"%s\"",
                       options->type);
}

/* How often the better of two random items wins, if scores are normal with the spread that the answers show.
 */
static double ranking_ceiling(const Judgments *judgments, GError **error) {
    enum { DRAWS = 100000 };
    g_autoptr(Ranking) ranking = ranking_new(judgments, ANY_QUESTION, PRIOR_ESTIMATED, error);
    Rng rng = rng_stream(0, 0);
    double sum = 0;
    for (size_t i = 0; ranking && i < DRAWS; i++)
        sum += 1 / (1 + exp(-fabs(M_SQRT2 * ranking->prior_sd * rng_normal(&rng))));
    return ranking ? sum / DRAWS : NAN;
}

/* Fills in what the study left open. */
static bool read_pilot(Options *options, Plan *plan, Outlook *pilot, Progress *progress, GError **error) {
    AnalysisFiles *files = &options->files;
    Judgments *judgments = files->judgments = judgments_new();
    if (!judgment_input_append(judgments, options->pilot, &files->input, error))
        return false;
    SelectionOptions wanted = files->wanted;
    if (judgments->question_count == 1) /* --task may be meant for the study */
        wanted.task = NULL;
    if (!plan->terms.type)
        plan->terms.type = task_type_find(kind_names[selection_kind(judgments, &wanted)]);
    const JudgmentKind kind = plan->terms.type->kind;
    pilot->fit = (FitOptions){plan->guess.dims, .seed = options->seed, .model = &model_ckl};
    if (!outlook_make(pilot, judgments, kind, &wanted, progress, error))
        return false;
    const Forecast *forecast = pilot->forecast;
    const double share = forecast_share(forecast, forecast->answers).value;
    if (share < PILOT_MIN_SHARE)
        return tercet_fail(
            error, TERCET_ERROR_INPUT,
            "these answers reach a share of only %.2f, which is too little to plan by; pilot fewer "
            "items, or guess the --ceiling",
            share);
    const double ceiling =
        kind == KIND_PAIR ? ranking_ceiling(judgments, error) : forecast_ceiling(forecast).value;
    plan->guess.ceiling = CLAMP(ceiling, kind_chance(kind) + PROSPECT_MIN_LEAD, PROSPECT_MAX_CEILING);
    plan->guess.dims = pilot->fit.dims;
    plan->guess.items = plan->guess.items ? plan->guess.items : forecast->items;
    if (pilot->selection->participants >= PILOT_MIN_PEOPLE && isnan(options->exclusions))
        options->exclusions = MIN(100.0 * pilot->selection->excluded / pilot->selection->participants, 90);
    return !isnan(ceiling);
}

/* Sets the simulated pace to the pilot's, which allows for uneven axes, clusters and the like. */
static double match_pilot(Plan *plan, const Outlook *pilot) {
    const Forecast *forecast = pilot->forecast;
    const Judgments *judgments = pilot->selection->judgments;
    size_t adaptive = 0;
    for (const Judgment *row = judgments->rows; row < judgments->rows + judgments->count; row++)
        adaptive += !row->excluded && row->sampler == SAMPLER_ADAPTIVE;
    const double share = MIN(forecast_share(forecast, forecast->answers).value, plan->target);
    const double seen = forecast_needed(forecast, share).value * (1 - forecast->test_share) /
                        prospect_coordinates(forecast->items, plan->guess.dims);
    const double factor = seen / prospect_needed(&plan->prospects[2 * adaptive > forecast->answers], share);
    prospect_stretch(&plan->prospects[0], factor);
    prospect_stretch(&plan->prospects[1], factor);
    return factor;
}

static double or_else(double typed, double usual) {
    return isnan(typed) ? usual : typed;
}

static bool settle(const Options *options, Plan *plan, GError **error) {
    Terms *terms = &plan->terms;
    Guess *guess = &plan->guess;
    terms->type = terms->type ? terms->type : task_type_find(kind_names[KIND_TRIPLET]);
    terms->trials = options->trials == UNSET ? terms->trials : (size_t)options->trials;
    for (QuestionList list = 0; list < LIST_COUNT; list++)
        terms->extra[list] =
            options->extra[list] == UNSET ? terms->extra[list] : (size_t)options->extra[list];
    terms->exclusions = or_else(options->exclusions, DEFAULT_EXCLUSIONS) / 100;
    terms->fee = or_else(options->fee, 0) / 100;
    terms->minutes = OVERHEAD_MINUTES + (terms_task_length(terms) + terms->other_trials) *
                                            or_else(options->seconds, DEFAULT_SECONDS) / 60;
    terms->pay = or_else(options->pay, ceil(options->hourly * terms->minutes / 60 * 100 - 1e-6) / 100);
    plan->target = or_else(options->target, terms->stop_at > 0 ? terms->stop_at : FORECAST_DEFAULT_TARGET);
    guess->kind = terms->type->kind;
    guess->dims = guess->kind == KIND_PAIR ? 1 : guess->dims ? guess->dims : DEFAULT_DIMS;
    guess->trials = terms->trials;
    if (!options->pilot)
        guess->ceiling = or_else(options->ceiling, usual_ceilings[guess->kind]);
    if (guess->items < MAX(PROSPECT_MIN_ITEMS, 2 * guess->dims) || guess->dims > PROSPECT_MAX_DIMS)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "%zu items in %zu-D cannot be planned: it takes at least %d items, two for each "
                           "dimension, and at most %d dimensions",
                           guess->items, guess->dims, PROSPECT_MIN_ITEMS, PROSPECT_MAX_DIMS);
    return cli_check_range("--ceiling", guess->ceiling, kind_chance(guess->kind) + PROSPECT_MIN_LEAD,
                           PROSPECT_MAX_CEILING, error);
}

static void say_run(void *progress, bool adaptive, size_t answers) {
    progress_say(progress, "simulating %zu %s answers", answers, adaptive ? "adaptive" : "random");
}

static bool run(Cli *cli, GError **error) {
    g_autoptr(Progress) progress = progress_new();
    g_auto(Options) options = {UNSET, UNSET, UNSET,    {UNSET, UNSET, UNSET, UNSET}, NAN, NAN, NAN, NAN, NAN,
                               NAN,   NAN,   .seed = 1};
    g_auto(Plan) plan = {.guess = {.stop = progress_stop_flag(progress), .on_run = say_run, .user = progress},
                         .terms = {.trials = DEFAULT_TRIALS, .conditions = 1}};
    g_auto(Outlook) pilot = {0};
    AnalysisFiles *files = &options.files;
    if (!parse(cli, &options, error) || !analysis_files_open_output(cli, files, options.pilot, error) ||
        !read_design(cli, &options, &plan, error))
        return false;
    plan.guess.seed = options.seed;
    plan.guess.items = options.items == UNSET ? plan.guess.items : (size_t)options.items;
    plan.guess.dims = options.dims == UNSET ? plan.guess.dims : (size_t)options.dims;
    if (options.pilot && !read_pilot(&options, &plan, &pilot, progress, error)) {
        g_prefix_error(error, "--pilot: ");
        return false;
    }
    if (!settle(&options, &plan, error) ||
        !prospect_simulate(&plan.guess, false, plan.target, &plan.prospects[0], error) ||
        !prospect_simulate(&plan.guess, true, plan.target, &plan.prospects[1], error))
        return false;
    progress_hide(progress);
    const double pace = options.pilot ? match_pilot(&plan, &pilot) : NAN;
    g_autoptr(json_t) result = plan_describe(&plan);
    json_object_set_new(result, "pilot_factor", json_measure(pace));
    if (files->output)
        plan_write_curves(output_file(files->output), result);
    if (!analysis_files_commit(files, error))
        return false;
    if (files->table_on_stdout)
        return true;
    plan_say(cli, &plan, result);
    if (options.pilot)
        cli_say(cli, "The pilot needed %.2f times the answers of simulated people, which is allowed for.\n",
                pace);
    else
        cli_say(cli, "These figures are only as good as --ceiling%s; a --pilot replaces the guess.\n",
                plan.guess.kind == KIND_PAIR ? "" : " and --dims");
    analysis_files_say(cli, files, "the curves");
    return cli_result(cli, g_steal_pointer(&result));
}

const Command command_plan = {
    .name = "plan",
    .arguments = "[STUDY]",
    .max_args = 1,
    .summary = "Say how many answers and participants a study needs, and what they cost",
    .details =
        "Simulates the study with random and with adaptive sampling. Options take the place of the study's\n"
        "own values. --task chooses among its tasks; the options for judgments apply to the pilot.\n\n"
        "Example: tercet plan my-study/study.yaml --hourly 12 --fee 33 -o curves.csv\n"
        "         tercet plan --items 100 --dims 3 --trials 150\n",
    .group = GROUP_STUDY,
    .figures = FIGURES_PLAIN,
    .run = run,
};
