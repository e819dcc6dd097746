#include "cli/shared/analysis_files.h"
#include "cli/shared/further_output.h"
#include "embed/scoring.h"
#include "io/csv_writer.h"
#include "io/item_table.h"
#include "io/judgment_writer.h"
#include "people/flags.h"
#include "people/group_fit.h"
#include "screen/agreement.h"

#define MAX_FALSE_ALARMS 0.2
#define MAX_LISTED 8
#define INDENT "              "

/* What the answers themselves say about each participant. */
typedef struct {
    double false_alarms;
    Panel *panel;
    Accuracy *fits; /* NULL for pairs */
    Flags *flags;
} Review;

static void review_clear(Review *review) {
    flags_free(review->flags);
    g_free(review->fits);
    panel_free(review->panel);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Review, review_clear)

static bool review_answers(Review *review, const Judgments *judgments, JudgmentKind kind, GError **error) {
    review->panel = panel_new(judgments, (RowFilter){ANY_QUESTION, SCORED_ROLES}, true);
    if (kind != KIND_PAIR && !(review->fits = group_fit_screen(review->panel, error)))
        return false;
    review->flags = flags_raise(review->panel, review->fits, kind == KIND_ODD_ONE_OUT ? 1.0 / 3 : 0.5,
                                review->false_alarms);
    return true;
}

/* A flag is left empty where its test could not be made. */
static void write_test(CsvWriter *csv, double measure, double p_value, bool flagged) {
    csv_put_float(csv, (float)measure);
    csv_put_float(csv, (float)p_value);
    if (isnan(p_value))
        csv_put_text(csv, NULL);
    else
        csv_put_flag(csv, flagged);
}

static void write_participants(FILE *file, const Selection *selection, const Review *review) {
    CsvWriter csv = {.file = file};
    const char *const columns[] = {"participant", "answers", "mean_rt_ms", "excluded",    "group_fit",
                                   "p_random",    "random",  "left_share", "p_one_sided", "one_sided"};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        csv_put_text(&csv, columns[i]);
    csv_end_row(&csv);
    const Names *names = selection->judgments->participants;
    g_autofree uint32_t *order = items_in_order(names);
    for (size_t i = 0, member = 0; i < names_count(names); i++) {
        const Respondent *respondent = &selection->respondents[order[i]];
        if (!respondent->rows)
            continue;
        csv_put_text(&csv, names_get(names, order[i]));
        csv_put_integer(&csv, (int64_t)respondent->rows);
        csv_put_float(&csv, (float)conduct_mean_rt(&respondent->conduct));
        csv_put_flag(&csv, !respondent->kept);
        const bool reviewed =
            member < review->panel->count && review->panel->members[member].participant == order[i];
        const Flag flag = reviewed ? review->flags->members[member] : FLAG_UNTESTED;
        write_test(&csv, reviewed && review->fits ? review->fits[member].accuracy : NAN, flag.p_random,
                   flag.random);
        write_test(&csv, flag.left_share, flag.p_one_sided, flag.one_sided);
        csv_end_row(&csv);
        member += reviewed;
    }
}

static void write_without_flagged(FILE *file, const Review *review) {
    const Panel *panel = review->panel;
    g_autofree bool *flagged = g_new0(bool, names_count(panel->judgments->participants) + 1);
    for (size_t i = 0; i < panel->count; i++)
        flagged[panel->members[i].participant] =
            review->flags->members[i].random || review->flags->members[i].one_sided;
    Judgments marked = *panel->judgments;
    g_autofree Judgment *rows = marked.rows = g_memdup2(marked.rows, marked.count * sizeof *marked.rows);
    marked.has_excluded = true;
    for (size_t i = 0; i < marked.count; i++)
        rows[i].excluded |= rows[i].participant != NAMES_NONE && flagged[rows[i].participant];
    judgments_write(file, &marked);
}

/* Says who has the flag among those who are kept, and returns their names. */
static json_t *report_flagged(const Cli *cli, const Review *review, bool random) {
    const Panel *panel = review->panel;
    json_t *names = json_array();
    size_t excluded = 0;
    for (size_t i = 0; i < panel->count; i++) {
        const Member *member = &panel->members[i];
        if (!(random ? review->flags->members[i].random : review->flags->members[i].one_sided))
            continue;
        if (member->excluded)
            excluded++;
        else
            json_array_append_new(
                names, json_string(names_get(panel->judgments->participants, member->participant)));
    }
    const size_t count = json_array_size(names);
    cli_say(cli, "%zu flagged", count);
    for (size_t i = 0; i < MIN(count, MAX_LISTED); i++)
        cli_say(cli, "%s %s", i ? "," : ":", json_string_value(json_array_get(names, i)));
    cli_say(cli, "%s", count > MAX_LISTED ? ", ..." : "");
    if (excluded)
        cli_say(cli, " (and %zu who %s excluded already)", excluded, excluded == 1 ? "is" : "are");
    cli_say(cli, "\n");
    return names;
}

static json_t *report_random(const Cli *cli, const Review *review) {
    const Flags *flags = review->flags;
    if (!review->fits)
        return json_null();
    cli_say(cli, "Random        ");
    if (!flags->random_tested) {
        cli_say(cli, "not tested: it takes %d participants whose answers predict each other's\n",
                FLAGS_MIN_GROUP);
        return json_null();
    }
    json_t *names = report_flagged(cli, review, true);
    cli_say(cli,
            INDENT "other people's map predicts %.2f (SD %.2f) of a sincere person's answers\n" INDENT
                   "with the usual %zu answers, about %.0f%% of guessers are caught\n",
            flags->sincere_fit, flags->sincere_spread, flags->usual_answers, 100 * flags->power);
    return names;
}

static json_t *report_one_sided(const Cli *cli, const Review *review) {
    cli_say(cli, "One-sided     ");
    if (!review->flags->sides_tested) {
        cli_say(cli, "not tested: the file does not say which side was chosen\n");
        return json_null();
    }
    json_t *names = report_flagged(cli, review, false);
    cli_say(cli, INDENT "the usual participant chose the left option %.0f%% of the time\n",
            100 * review->flags->usual_left_share);
    return names;
}

static void report_review(const Cli *cli, const Review *review, json_t *result) {
    const Flags *flags = review->flags;
    json_t *random = review->panel->count ? report_random(cli, review) : json_null();
    json_t *one_sided = review->panel->count ? report_one_sided(cli, review) : json_null();
    if (flags->random_tested || flags->sides_tested)
        cli_say(cli,
                "Flags exclude nobody. Each test flags a sincere person at most about %g%% of the time.\n",
                100 * review->false_alarms);
    json_object_set_new(result, "flags",
                        json_pack("{so so sf so so so so}", "random", random, "one_sided", one_sided,
                                  "false_alarm_rate", review->false_alarms, "sincere_fit",
                                  json_measure(flags->sincere_fit), "sincere_fit_sd",
                                  json_measure(flags->sincere_spread), "power", json_measure(flags->power),
                                  "usual_left_share", json_measure(flags->usual_left_share)));
}

static void report_roles(const Cli *cli, const Judgments *judgments, json_t *result) {
    cli_say(cli, "Answers kept ");
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const size_t count = judgments_count(judgments, (RowFilter){ANY_QUESTION, ROLE_BIT(role)});
        json_object_set_new(result, role_names[role], json_integer((json_int_t)count));
        if (count || role == ROLE_TRAIN)
            cli_say(cli, "%s %zu %s", role == ROLE_TRAIN ? "" : ",", count, role_names[role]);
    }
    cli_say(cli, "\n");
}

static void report_agreement(const Cli *cli, const Judgments *judgments, json_t *result) {
    const Agreement agreement = agreement_measure(judgments, ANY_QUESTION);
    json_object_update_new(result,
                           json_pack("{sI so so so}", "validation_questions", (json_int_t)agreement.questions,
                                     "agreement", json_measure(agreement.majority), "agreement_leave_one_out",
                                     json_measure(agreement.leave_one_out), "agreement_pooled",
                                     json_measure(agreement.pooled)));
    if (!agreement.rows) {
        cli_say(cli, "Agreement     unknown: there are no validation answers\n");
        return;
    }
    cli_say(cli,
            "Agreement     %.4f  choose the commoner answer, averaged over %zu validation questions\n"
            "              %.4f  of answers match the other participants' majority\n"
            "              %.4f  is the best accuracy that any model can reach on these answers\n",
            agreement.majority, agreement.questions, agreement.leave_one_out, agreement.pooled);
}

static bool run(Cli *cli, GError **error) {
    g_auto(AnalysisFiles) files = {0};
    g_auto(FurtherOutput) marked = {0};
    g_auto(Review) review = {.false_alarms = FLAGS_DEFAULT_FALSE_ALARMS};
    const GOptionEntry entries[] = {
        {"false-alarms", 0, 0, G_OPTION_ARG_DOUBLE, &review.false_alarms,
         "Share of sincere people whom each test may flag (default: " G_STRINGIFY(
             FLAGS_DEFAULT_FALSE_ALARMS) ")",
         "X"},
        {0},
    };
    analysis_files_add_options(cli, &files, "Write a row for each participant: times, exclusion and flags");
    further_output_add_option(cli, &marked, "exclude-flagged",
                              "Write the judgments with the flagged participants excluded too");
    if (!cli_parse(cli, entries, error) ||
        !cli_check_range("--false-alarms", review.false_alarms, 0, MAX_FALSE_ALARMS, error) ||
        !further_output_open(&marked, error) || !analysis_files_open(cli, &files, NULL, error))
        return false;
    Judgments *judgments = files.judgments;
    const JudgmentKind kind = selection_kind(judgments, &files.wanted);
    g_autoptr(Selection) selection = selection_apply(judgments, kind, &files.wanted, error);
    if (!selection || !review_answers(&review, judgments, kind, error))
        return false;

    if (files.output)
        write_participants(output_file(files.output), selection, &review);
    if (marked.output)
        write_without_flagged(output_file(marked.output), &review);
    if ((marked.output && !output_commit(marked.output, error)) || !analysis_files_commit(&files, error))
        return false;
    if (files.table_on_stdout)
        return true;
    json_t *result = selection_json(selection);
    selection_say(cli, selection);
    report_roles(cli, judgments, result);
    report_agreement(cli, judgments, result);
    report_review(cli, &review, result);
    if (marked.output)
        cli_say(cli, "Wrote the judgments, with the flagged participants excluded, to %s\n", marked.path);
    analysis_files_say(cli, &files, "the list of participants");
    return cli_result(cli, result);
}

const Command command_screen = {
    .name = "screen",
    .arguments = "JUDGMENTS...",
    .min_args = 1,
    .max_args = SIZE_MAX,
    .summary = "Count who is excluded, flag doubtful participants, and measure agreement",
    .details = "A file's `excluded` column is obeyed. Without one, a participant is excluded whose mean\n"
               "response time over their triplets is under the threshold. `fit` and `rank` do the same.\n"
               "Random and one-sided responders are flagged for review, and stay in unless you ask.\n\n"
               "Examples:\n"
               "  tercet screen responses.csv -o participants.csv\n"
               "  tercet screen responses.csv --exclude-flagged screened.csv\n",
    .group = GROUP_ANALYSIS,
    .run = run,
};
