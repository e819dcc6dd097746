#include "cli/shared/analysis_files.h"
#include "rank/quality.h"

/* The summary shows this many items from each end, and this many entries of other lists. */
enum { SHOWN_AT_EACH_END = 5, MAX_LISTED = 8 };
#define MIN_PRIOR_SD 0.01
#define MAX_PRIOR_SD 100

static size_t count_scored(const Ranking *ranking) {
    size_t count = 0;
    for (size_t i = 0; i < ranking->qualities->len; i++)
        count += g_array_index(ranking->qualities, Quality, i).group > 0;
    return count;
}

static size_t count_random_pairs(const Ranking *ranking) {
    size_t count = 0;
    for (size_t i = 0; i < ranking->qualities->len; i++)
        count += g_array_index(ranking->qualities, Quality, i).chosen;
    return count;
}

static void say_ends(const Cli *cli, const Names *items, const Quality *best_first, size_t count) {
    cli_say(cli, "\n   score     95%% interval   quality_rank  chosen / shown   item\n");
    for (size_t i = 0; i < count; i++) {
        const Quality *quality = &best_first[i];
        char share[16] = "-";
        if (quality->shown)
            g_snprintf(share, sizeof share, "%.3f", quality->quality_rank);
        if (i < SHOWN_AT_EACH_END || i + SHOWN_AT_EACH_END >= count)
            cli_say(cli, "  %6.2f  %6.2f to %5.2f   %12s  %6zu / %-7zu %s\n", quality->score.value,
                    quality->score.low, quality->score.high, share, quality->chosen, quality->shown,
                    names_get(items, quality->item));
        else if (i == SHOWN_AT_EACH_END)
            cli_say(cli, "  %6s\n", "...");
    }
    cli_say(cli, "\n");
}

static void say_groups(const Cli *cli, const Names *items, const Ranking *ranking) {
    cli_say(cli, "Groups        %zu that no pair connects; scores compare only within a group\n",
            ranking->groups);
    for (size_t group = 1; group <= MIN(ranking->groups, MAX_LISTED); group++) {
        cli_say(cli, "              %zu:", group);
        size_t count = 0;
        for (size_t i = 0; i < ranking->qualities->len; i++) {
            const Quality *quality = &g_array_index(ranking->qualities, Quality, i);
            if (quality->group == group && count++ < MAX_LISTED)
                cli_say(cli, "%s %s", count > 1 ? "," : "", names_get(items, quality->item));
        }
        if (count > MAX_LISTED)
            cli_say(cli, " and %zu more", count - MAX_LISTED);
        cli_say(cli, "\n");
    }
    if (ranking->groups > MAX_LISTED)
        cli_say(cli, "              the `group` column has the rest\n");
}

static double percent(double log_odds) {
    return 100 / (1 + exp(-log_odds));
}

static void say_side_bias(const Cli *cli, SideBias bias) {
    if (bias.answers)
        cli_say(cli,
                "Side bias     the left of two equal items is chosen %.1f%% of the time (%.1f to %.1f%%)\n",
                percent(bias.log_odds.value), percent(bias.log_odds.low), percent(bias.log_odds.high));
    else
        cli_say(cli, "Side bias     unknown: the file does not say which item was on the left\n");
}

static void say_intervals(const Cli *cli, const Ranking *ranking) {
    if (ranking->run_factor > 1)
        cli_say(cli,
                "Intervals     are %.2f times as wide as for independent answers: the file names no raters,\n"
                "              but the order of its rows shows that they differ\n",
                sqrt(ranking->run_factor));
    else
        cli_say(cli, "Intervals     %s\n",
                ranking->raters->len > 1
                    ? "allow for differences between raters"
                    : "take answers as independent, since the file does not name several raters");
}

static void say_raters(const Cli *cli, const Names *participants, const GArray *raters) {
    if (raters->len < MIN_RATERS_TO_FLAG)
        return;
    size_t count = 0;
    for (size_t i = 0; i < raters->len; i++)
        count += g_array_index(raters, Rater, i).outlying;
    cli_say(cli, "Outliers      %zu of %u raters%s\n", count, raters->len,
            count ? ", kept in the scores (consistency: 1 is typical, 0 guessing, less backwards)" : "");
    for (size_t i = 0, listed = 0; i < raters->len && listed < MAX_LISTED; i++) {
        const Rater *rater = &g_array_index(raters, Rater, i);
        if (!rater->outlying)
            continue;
        listed++;
        cli_say(cli, "              %s: consistency %.2f over %zu answers",
                names_get(participants, rater->participant), rater->consistency, rater->answers);
        if (!isnan(rater->left_share))
            cli_say(cli, ", %.0f%% left", 100 * rater->left_share);
        cli_say(cli, "\n");
    }
    if (count > MAX_LISTED)
        cli_say(cli, "              --json lists them all\n");
}

static void say_ranking(const Cli *cli, const Judgments *judgments, const Ranking *ranking, bool estimated) {
    const size_t scored = count_scored(ranking), random = count_random_pairs(ranking);
    cli_say(cli, "Counted       %zu pairs of %zu items\n", ranking->pairs, scored);
    if (random < ranking->pairs)
        cli_say(cli, "              quality_rank counts only the %zu that were drawn at random\n", random);
    if (scored < ranking->qualities->len)
        cli_say(cli, "              %zu more items are in none of them, and have no score\n",
                ranking->qualities->len - scored);
    if (ranking->groups > 1)
        say_groups(cli, judgments->items, ranking);
    if (ranking->prior_sd == PRIOR_NONE)
        cli_say(cli, "Score         Bradley-Terry log-odds, with no prior\n");
    else
        cli_say(cli, "Score         Bradley-Terry log-odds, with a normal prior of SD %.3g%s\n",
                ranking->prior_sd, estimated ? " (estimated)" : "");
    say_intervals(cli, ranking);
    say_raters(cli, judgments->participants, ranking->raters);
    say_side_bias(cli, ranking->side_bias);
    say_ends(cli, judgments->items, &g_array_index(ranking->qualities, Quality, 0), scored);
}

/* The items of each group but the largest. */
static json_t *unconnected_json(const Names *items, const Ranking *ranking) {
    json_t *groups = json_array();
    for (size_t group = 2; group <= ranking->groups; group++)
        json_array_append_new(groups, json_array());
    for (size_t i = 0; i < ranking->qualities->len; i++) {
        const Quality *quality = &g_array_index(ranking->qualities, Quality, i);
        if (quality->group > 1)
            json_array_append_new(json_array_get(groups, quality->group - 2),
                                  json_string(names_get(items, quality->item)));
    }
    return groups;
}

static json_t *side_bias_json(SideBias bias) {
    if (!bias.answers)
        return json_null();
    return json_pack("{sI sI so so so}", "answers", (json_int_t)bias.answers, "left_chosen",
                     (json_int_t)bias.left, "log_odds", json_measure(bias.log_odds.value), "low",
                     json_measure(bias.log_odds.low), "high", json_measure(bias.log_odds.high));
}

static json_t *raters_json(const Names *participants, const GArray *raters) {
    json_t *list = json_array();
    for (size_t i = 0; i < raters->len; i++) {
        const Rater *rater = &g_array_index(raters, Rater, i);
        json_array_append_new(list, json_pack("{ss sI so so sb}", "participant",
                                              names_get(participants, rater->participant), "answers",
                                              (json_int_t)rater->answers, "consistency",
                                              json_measure(rater->consistency), "left_share",
                                              json_measure(rater->left_share), "outlying", rater->outlying));
    }
    return list;
}

static json_t *qualities_json(const Names *items, const GArray *qualities) {
    json_t *list = json_array();
    for (size_t i = 0; i < qualities->len; i++) {
        const Quality *quality = &g_array_index(qualities, Quality, i);
        json_t *entry = json_pack("{ss}", "item", names_get(items, quality->item));
        json_object_update_new(entry, quality_json(quality));
        json_array_append_new(list, entry);
    }
    return list;
}

static json_t *ranking_json(const Judgments *judgments, const Ranking *ranking) {
    return json_pack("{sI sI sI so sf sI so so so so}", "pairs", (json_int_t)ranking->pairs, "random_pairs",
                     (json_int_t)count_random_pairs(ranking), "items", (json_int_t)count_scored(ranking),
                     "prior_sd", json_measure(ranking->prior_sd), "run_factor", ranking->run_factor, "groups",
                     (json_int_t)ranking->groups, "unconnected", unconnected_json(judgments->items, ranking),
                     "side_bias", side_bias_json(ranking->side_bias), "raters",
                     raters_json(judgments->participants, ranking->raters), "ranking",
                     qualities_json(judgments->items, ranking->qualities));
}

static bool read_prior(const char *typed, bool none, double *prior_sd, GError **error) {
    *prior_sd = none ? PRIOR_NONE : PRIOR_ESTIMATED;
    if (!typed)
        return true;
    if (none)
        return tercet_fail(error, TERCET_ERROR_USAGE, "give either --prior-sd or --no-prior");
    char *end;
    *prior_sd = g_ascii_strtod(typed, &end);
    if (*end || !(*prior_sd >= MIN_PRIOR_SD && *prior_sd <= MAX_PRIOR_SD))
        return tercet_fail(error, TERCET_ERROR_USAGE,
                           "--prior-sd must be a number from %g to %d, not \"%s\"; --no-prior turns it off",
                           MIN_PRIOR_SD, MAX_PRIOR_SD, typed);
    return true;
}

static bool run(Cli *cli, GError **error) {
    g_auto(AnalysisFiles) files = {0};
    g_autofree char *typed_sd = NULL;
    gboolean no_prior = FALSE;
    const GOptionEntry entries[] = {
        {"prior-sd", 0, 0, G_OPTION_ARG_FILENAME, &typed_sd,
         "Spread of the prior on scores, in log-odds (default: estimated)", "SD"},
        {"no-prior", 0, 0, G_OPTION_ARG_NONE, &no_prior, "Plain maximum likelihood", NULL},
        {0},
    };
    analysis_files_add_options(cli, &files, "Write item,shown,chosen,quality_rank,score and more");
    double prior_sd;
    if (!cli_parse(cli, entries, error) || !read_prior(typed_sd, no_prior, &prior_sd, error) ||
        !analysis_files_open(cli, &files, NULL, error))
        return false;
    Judgments *judgments = files.judgments;
    g_autoptr(Selection) selection = selection_apply(judgments, KIND_PAIR, &files.wanted, error);
    if (!selection)
        return false;
    g_autoptr(Ranking) ranking = ranking_new(judgments, ANY_QUESTION, prior_sd, error);
    if (!ranking)
        return false;

    if (files.output)
        quality_write(output_file(files.output), judgments->items, ranking->qualities);
    if (!analysis_files_commit(&files, error))
        return false;
    if (files.table_on_stdout)
        return true;
    selection_say(cli, selection);
    say_ranking(cli, judgments, ranking, prior_sd == PRIOR_ESTIMATED);
    analysis_files_say(cli, &files, "the whole ranking");
    if (!cli_wants_result(cli))
        return true;
    json_t *result = selection_json(selection);
    json_object_update_new(result, ranking_json(judgments, ranking));
    return cli_result(cli, result);
}

const Command command_rank = {
    .name = "rank",
    .arguments = "JUDGMENTS...",
    .min_args = 1,
    .max_args = SIZE_MAX,
    .summary = "Scale items from the pairs that they win and lose",
    .details = "quality_rank is times chosen / times shown, from 0 to 1, over the randomly drawn pairs.\n"
               "score (Bradley-Terry, in log-odds) and thurstone (case V, in JOD) allow for the strength\n"
               "of opponents, take adaptively drawn pairs too, and have 95% intervals. Outlying raters\n"
               "are named, not dropped. A file's `excluded` column is obeyed; response times exclude\n"
               "nobody unless you set a threshold.\n\n"
               "Example:\n"
               "  tercet rank pairs.csv -o quality.csv\n",
    .group = GROUP_ANALYSIS,
    .figures = FIGURES_OF_ITEMS,
    .run = run,
};
