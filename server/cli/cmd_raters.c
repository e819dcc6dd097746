#include "base/matrix.h"
#include "cli/shared/tables.h"
#include "io/item_table.h"
#include "stats/inter_rater.h"
#include "stats/variable.h"

/* More raters have too many pairs to read, and the intraclass correlation speaks for them. */
#define MAX_PAIRED_RATERS 200
#define MIN_SHARED_ITEMS 4

static void report_scores(Tables *tables, const Checklist *checklist) {
    ResultTable *table = tables_add(tables, "scores", "Mean totals", "item:s checklist:f sd:f raters:i");
    g_autofree uint32_t *order = items_in_order(checklist->items);
    for (size_t i = 0; i < names_count(checklist->items); i++) {
        const Moments *item = &checklist->by_item[order[i]];
        tables_row(table, names_get(checklist->items, order[i]), item->mean,
                   sqrt(item->squares / (item->count - 1)), (size_t)item->count);
    }
    tables_limit(table, 5);
}

/* Returns the mean of the pairs' correlations, weighted by the items that they share. */
static double report_pairs(Tables *tables, const Checklist *checklist) {
    ResultTable *table = tables_add(tables, "pairs", "Correlations between totals, with 95% intervals",
                                    "rater:s other:s items:i r:f low:f high:f p:p mean_difference:f");
    const size_t raters = names_count(checklist->raters), items = names_count(checklist->items);
    tables_limit(table, 0);
    if (raters > MAX_PAIRED_RATERS)
        return NAN;
    g_autoptr(Matrix) totals = matrix_new(raters, items);
    for (size_t i = 0; i < raters * items; i++)
        totals->data[i] = NAN;
    for (size_t i = 0; i < checklist->count; i++)
        matrix_row(totals, checklist->rater[i])[checklist->item[i]] = checklist->total[i];
    g_autofree uint32_t *order = items_in_order(checklist->raters);
    double sum = 0, weight = 0;
    for (size_t a = 0; a < raters; a++)
        for (size_t b = a + 1; b < raters; b++) {
            const RaterPair pair =
                rater_pair(matrix_row(totals, order[a]), matrix_row(totals, order[b]), items);
            if (pair.count < MIN_SHARED_ITEMS)
                continue;
            tables_row(table, names_get(checklist->raters, order[a]), names_get(checklist->raters, order[b]),
                       pair.count, pair.r, pair.low, pair.high, pair.p, pair.difference);
            tables_limit(table, 15);
            sum += isnan(pair.r) ? 0 : (double)pair.count * pair.r;
            weight += isnan(pair.r) ? 0 : (double)pair.count;
        }
    return sum / weight;
}

/* Returns their mean agreement. */
static double report_features(Tables *tables, const Checklist *checklist) {
    ResultTable *table = tables_add(tables, "features",
                                    names_count(checklist->raters) == 2 ? "Features, with Cohen's kappa"
                                                                        : "Features, with Fleiss's kappa",
                                    "feature:s ticked:f agreement:f kappa:f");
    const size_t count = names_count(checklist->features);
    double sum = 0;
    for (uint32_t f = 0; f < count; f++) {
        const FeatureAgreement feature = checklist_feature(checklist, f);
        tables_row(table, names_get(checklist->features, f), feature.ticked, feature.agreement,
                   feature.kappa);
        sum += feature.agreement;
    }
    tables_limit(table, isnan(sum) ? 0 : count);
    return sum / (double)count;
}

static bool run(Cli *cli, GError **error) {
    g_autofree char *where = NULL, *encoding = NULL;
    gboolean keep_excluded = FALSE;
    const GOptionEntry entries[] = {
        {"where", 0, 0, G_OPTION_ARG_FILENAME, &where, "Use only the rows that meet an R condition",
         "CONDITION"},
        {"keep-excluded", 0, 0, G_OPTION_ARG_NONE, &keep_excluded, "Use the rows marked as excluded too",
         NULL},
        {"encoding", 0, 0, G_OPTION_ARG_FILENAME, &encoding,
         "The encoding of a file that is not UTF-8, such as windows-1252", "NAME"},
        {0},
    };
    g_autoptr(Tables) tables = tables_new(cli);
    if (!cli_parse(cli, entries, error) || !tables_open(tables, error))
        return false;
    g_autoptr(Frame) frame = frame_read(cli->args[0], encoding, error);
    size_t undecided = 0;
    if (!frame || (where && !variable_select_rows(frame, where, &undecided, error)))
        return false;
    g_autoptr(Checklist) checklist = checklist_new(frame, keep_excluded, error);
    if (!checklist)
        return false;

    report_scores(tables, checklist);
    const double r = report_pairs(tables, checklist), agreement = report_features(tables, checklist);
    const Intraclass intraclass = checklist_intraclass(checklist);
    const size_t items = names_count(checklist->items), raters = names_count(checklist->raters);
    cli_say(cli, "Ratings       %zu of %zu items, by %zu rater%s\n", checklist->count, items, raters,
            raters == 1 ? "" : "s");
    if (checklist->excluded || checklist->repeated || undecided)
        cli_say(cli,
                "Left out      %zu excluded, %zu that repeat a rater's item, %zu with no value for --where\n",
                checklist->excluded, checklist->repeated, undecided);
    for (uint32_t i = 0; i < names_count(checklist->ignored); i++)
        cli_say(cli, "Ignored       %s, which holds words and no ticks\n", names_get(checklist->ignored, i));
    if (checklist->count == items)
        cli_say(cli, "Agreement     unknown, since no item has two raters\n");
    if (!isnan(r))
        cli_say(cli, "Correlation   %.3f between two raters' totals\n", r);
    if (!isnan(intraclass.single))
        cli_say(cli, "Intraclass    %.3f for one rater's total, %.3f for an item's mean\n", intraclass.single,
                intraclass.mean);
    if (!isnan(agreement))
        cli_say(cli, "Agreement     %.3f of features, between two raters of an item\n", agreement);
    return tables_finish(tables,
                         json_pack("{sI sI sI sI sI so so so so}", "ratings", (json_int_t)checklist->count,
                                   "items", (json_int_t)items, "raters", (json_int_t)raters, "excluded",
                                   (json_int_t)checklist->excluded, "repeated",
                                   (json_int_t)checklist->repeated, "r", json_measure(r), "icc",
                                   json_measure(intraclass.single), "icc_of_mean",
                                   json_measure(intraclass.mean), "agreement", json_measure(agreement)),
                         error);
}

const Command command_raters = {
    .name = "raters",
    .arguments = "CHECKLIST",
    .min_args = 1,
    .max_args = 1,
    .summary = "Measure how well the raters of a checklist agree, and score each item",
    .details =
        "CHECKLIST is a study's checklist.csv, or any table with `item`, `rater` and a column of 0 and 1\n"
        "for each feature. -o FILE.csv writes each item's mean total, as `checklist`.\n\n"
        "Example:\n"
        "  tercet raters checklist.csv -o scores.csv\n"
        "  tercet regress scores.csv quality.csv 'checklist ~ score'\n",
    .group = GROUP_ANALYSIS,
    .figures = FIGURES_PLAIN,
    .run = run,
};
