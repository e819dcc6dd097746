#include "cli/regress/report.h"
#include "io/frame_join.h"

#define UNMATCHED_SHOWN 12

typedef struct {
    char **by, **where, **steps, *group, *encoding;
    int folds, repeats;
    gint64 seed;
    gboolean predictions;
    Family family;
} RegressOptions;

static void regress_options_clear(RegressOptions *options) {
    g_strfreev(options->by);
    g_strfreev(options->where);
    g_strfreev(options->steps);
    g_free(options->group);
    g_free(options->encoding);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RegressOptions, regress_options_clear)

static bool parse(Cli *cli, RegressOptions *options, GError **error) {
    g_autofree char *family = NULL;
    const GOptionEntry entries[] = {
        {"by", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->by,
         "Join tables that have no item column on this one, such as child", "COLUMN"},
        {"where", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->where,
         "Use only the rows that meet an R condition, such as 'age < 18'", "CONDITION"},
        {"step", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->steps,
         "Cross the model with each candidate, test them and go on with the best; repeat for more steps",
         "'A, B'"},
        {"family", 0, 0, G_OPTION_ARG_FILENAME, &family,
         "Least squares or logistic (default: logistic for two categories, or 0 and 1)", "gaussian|binomial"},
        {"group", 0, 0, G_OPTION_ARG_FILENAME, &options->group,
         "Hold out rows that share this column together (default: the first --by, or else item)", "COLUMN"},
        {"folds", 0, 0, G_OPTION_ARG_INT, &options->folds, "Hold out one part in N at a time (default: 10)",
         "N"},
        {"repeats", 0, 0, G_OPTION_ARG_INT, &options->repeats, "Deal the folds N times (default: 10)", "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &options->seed, "Seed of the folds (default: 1)", "N"},
        {"predictions", 0, 0, G_OPTION_ARG_NONE, &options->predictions,
         "Add a table of the held-out predictions", NULL},
        {"encoding", 0, 0, G_OPTION_ARG_FILENAME, &options->encoding,
         "The encoding of files that are not UTF-8, such as windows-1252", "NAME"},
        {0},
    };
    if (!cli_parse(cli, entries, error) || !cli_check_range("--folds", options->folds, 2, 10000, error) ||
        !cli_check_range("--repeats", options->repeats, 1, 1000, error))
        return false;
    if (!family)
        return true;
    options->family = g_ascii_strcasecmp(family, "binomial") == 0 ? FAMILY_LOGISTIC : FAMILY_LINEAR;
    return options->family == FAMILY_LOGISTIC || g_ascii_strcasecmp(family, "gaussian") == 0 ||
           tercet_fail(error, TERCET_ERROR_USAGE, "--family takes gaussian or binomial, not \"%s\"", family);
}

/* A ~ may be in a path too, as when a shell leaves NAME=~/table.csv alone. */
static bool is_formula(const char *word) {
    return strchr(word, '~') && !strstr(word, "~/") && !g_file_test(word, G_FILE_TEST_EXISTS);
}

/* Rows that repeat a child or an item would otherwise be predicted from their own twins. */
static const char *grouping(const RegressOptions *options, const Frame *frame) {
    if (options->group || options->by)
        return options->group ? options->group : options->by[0];
    const FrameColumn *items = frame_find(frame, "item");
    g_autoptr(Names) seen = names_new();
    for (size_t row = 0; items && row < frame->rows; row++) {
        const size_t known = names_count(seen);
        if (items->texts[row] && names_add(seen, items->texts[row]) < known)
            return items->name;
    }
    return NULL;
}

static void report_gaps(Tables *tables, const Cases *cases, const GArray *unmatched) {
    ResultTable *table = tables_add(tables, "missing", "Missing values", "variable:s rows:i");
    for (size_t i = 0; i < cases->missing->len; i++) {
        const MissingValues *missing = &g_array_index(cases->missing, MissingValues, i);
        tables_row(table, missing->label, missing->rows);
    }
    tables_limit(table, cases->missing->len);
    table = tables_add(tables, "unmatched", "Names that did not match", "column:s name:s problem:s table:s");
    for (size_t i = 0; i < unmatched->len; i++) {
        const Unmatched *name = &g_array_index(unmatched, Unmatched, i);
        tables_row(table, name->column, name->key, name->in_table ? "only in" : "not in", name->table);
    }
    tables_limit(table, MIN(unmatched->len, UNMATCHED_SHOWN));
}

static bool run(Cli *cli, GError **error) {
    g_auto(RegressOptions) options = {.folds = 10, .repeats = 10, .seed = 1};
    g_autoptr(Tables) tables = tables_new(cli);
    if (!parse(cli, &options, error) || !tables_open(tables, error))
        return false;
    g_autoptr(GPtrArray) sources = g_ptr_array_new(), texts = g_ptr_array_new(), formulas = g_ptr_array_new();
    for (size_t i = 0; i < cli->count; i++)
        g_ptr_array_add(is_formula(cli->args[i]) ? texts : sources, cli->args[i]);
    if (!sources->len || !texts->len)
        return tercet_fail(error, TERCET_ERROR_USAGE, "give a table, and a formula in quotes: 'y ~ a * b'");
    g_autoptr(Ladder) ladder = ladder_new((char **)texts->pdata, texts->len, options.steps, error);
    g_autoptr(GArray) unmatched = NULL;
    g_autoptr(Frame) frame = ladder ? frame_join((char **)sources->pdata, sources->len, options.by,
                                                 options.encoding, &unmatched, error)
                                    : NULL;
    if (!frame)
        return false;
    const size_t read = frame->rows;
    size_t undecided = 0;
    for (char **condition = options.where; condition && *condition; condition++)
        if (!variable_select_rows(frame, *condition, &undecided, error))
            return false;
    for (size_t i = 0; i < ladder->count; i++)
        g_ptr_array_add(formulas, ladder->rungs[i].formula);
    const char *group = grouping(&options, frame);
    g_autoptr(Cases) cases =
        cases_new(frame, (Formula **)formulas->pdata, formulas->len, group, options.family, error);
    g_autoptr(Splits) splits =
        cases ? splits_new(cases, options.folds, options.repeats, (uint64_t)options.seed, error) : NULL;
    if (!splits || !ladder_climb(ladder, splits, error))
        return false;

    const size_t incomplete = frame->rows - cases->count + undecided,
                 deselected = read - frame->rows - undecided;
    cli_say(cli, "Rows          %zu of %zu", cases->count, read);
    if (deselected)
        cli_say(cli, "; --where leaves out %zu", deselected);
    if (incomplete)
        cli_say(cli, "; a value is missing in %zu", incomplete);
    if (undecided)
        cli_say(cli, " (%zu of them for --where)", undecided);
    cli_say(cli, "\n");
    json_t *result = regress_report(cli, tables, ladder, splits, group);
    json_object_update_new(result, json_pack("{sI sI sI sI}", "rows_read", (json_int_t)read,
                                             "rows_deselected", (json_int_t)deselected, "rows_incomplete",
                                             (json_int_t)incomplete, "seed", (json_int_t)options.seed));
    report_gaps(tables, cases, unmatched);
    if (options.predictions)
        regress_report_predictions(tables, ladder, splits);
    return tables_finish(tables, result, error);
}

const Command command_regress = {
    .name = "regress",
    .arguments = "[NAME=]TABLE... 'y ~ a * b'...",
    .min_args = 2,
    .max_args = SIZE_MAX,
    .summary = "Fit linear or logistic models, written as in R",
    .details =
        "Tables are joined by their `item` column. NAME=TABLE makes its columns NAME.dim1 and so on.\n"
        "Formulas know + - * : / ^ 0 1, log(), scale(), I(), factor() and `backticks`. Several formulas\n"
        "are fitted to the same rows, and each is tested against the one before.\n\n"
        "Examples:\n"
        "  tercet regress embedding.csv quality.csv 'score ~ dim1 + dim2' 'score ~ dim1 * dim2'\n"
        "  tercet regress drawings.csv children.csv h=embedding.csv --by child --where 'age < 18' \\\n"
        "    'log(age) ~ gender' --step 'checklist, quality' --step 'h.dim1 * h.dim2'\n",
    .group = GROUP_ANALYSIS,
    .figures = FIGURES_OF_ITEMS,
    .run = run,
};
