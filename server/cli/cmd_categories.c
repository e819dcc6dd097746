#include "cli/shared/tables.h"
#include "io/frame.h"
#include "people/learning.h"
#include "relations/result_file.h"

typedef struct {
    int block; /* 0 to take the table's */
    gboolean keep_excluded, keep_unfinished;
} Options;

enum { PARTICIPANT, PHASE, TRIAL, FEEDBACK, CORRECT, REQUIRED };
enum { CONDITION = REQUIRED, EXCLUDED, FINISHED, N, BLOCK, FIRST, SECOND, EXPOSURE, POOL, COLUMNS };
static const char *const column_names[COLUMNS] = {
    "participant", "task_name", "trial", "feedback",   "correct",    "condition",   "excluded",
    "finished",    "n",         "block", "category_1", "category_2", "exposure_ms", "pool"};

/* A row of the table. The first failure sticks. */
typedef struct {
    const FrameColumn *columns[COLUMNS]; /* NULL where it has none */
    const char *spelt[COLUMNS][2];       /* the latest false and true, whose text equal cells mostly share */
    size_t row;
    GError *failure;
} Cursor;

static const char *text_at(const Cursor *cursor, size_t column, const char *absent) {
    const char *text = cursor->columns[column] ? cursor->columns[column]->texts[cursor->row] : NULL;
    return text ? text : absent;
}

static void refuse(Cursor *cursor, size_t column, const char *wanted) {
    if (!cursor->failure)
        tercet_fail(&cursor->failure, TERCET_ERROR_INPUT, "%s must be %s, not \"%.80s\"",
                    column_names[column], wanted, text_at(cursor, column, ""));
}

static const char *name_at(Cursor *cursor, size_t column, const char *absent) {
    if (cursor->columns[column] && !text_at(cursor, column, NULL))
        refuse(cursor, column, "a name");
    return text_at(cursor, column, absent);
}

static bool spelt_flag(Cursor *cursor, size_t column) {
    static const char *const spellings[] = {"false", "true", "0", "1", "no", "yes", "f", "t", "0.0", "1.0"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (g_ascii_strcasecmp(text_at(cursor, column, ""), spellings[i]) == 0) {
            cursor->spelt[column][i % 2] = text_at(cursor, column, "");
            return i % 2;
        }
    refuse(cursor, column, "TRUE, FALSE, 1 or 0");
    return false;
}

static inline bool flag_at(Cursor *cursor, size_t column, bool absent) {
    if (!cursor->columns[column])
        return absent;
    const char *text = text_at(cursor, column, "");
    const bool no = text == cursor->spelt[column][false], yes = text == cursor->spelt[column][true];
    return no + yes ? yes : spelt_flag(cursor, column);
}

/* Whether a cell may differ from the one above. */
static bool is_new(const Cursor *cursor, size_t column) {
    const FrameColumn *cells = cursor->columns[column];
    return cursor->row == 0 || (cells && cells->texts[cursor->row] != cells->texts[cursor->row - 1]);
}

static double number_at(const Cursor *cursor, size_t column) {
    return cursor->columns[column] ? cursor->columns[column]->numbers[cursor->row] : NAN;
}

static inline size_t count_at(Cursor *cursor, size_t column, size_t absent) {
    const double value = number_at(cursor, column);
    if (value >= 1 && value <= LEARNING_MAX_TRIAL && value == (double)(uint32_t)value)
        return (size_t)value;
    if (cursor->columns[column])
        refuse(cursor, column, "a whole number from 1 to " G_STRINGIFY(LEARNING_MAX_TRIAL));
    return absent;
}

static bool find_columns(const Frame *frame, Cursor *cursor, GError **error) {
    for (size_t i = 0; i < COLUMNS; i++) {
        if (i >= REQUIRED && !frame_find(frame, column_names[i]))
            continue;
        const FrameColumn *column = cursor->columns[i] = frame_need(frame, column_names[i], error);
        if (!column) {
            g_prefix_error(error, "%s: ", frame->name);
            return false;
        }
        if ((i == TRIAL || i == N || i == BLOCK || i == EXPOSURE) && !column->numbers)
            return column->fault ? tercet_fail(error, TERCET_ERROR_INPUT, "%s", column->fault)
                                 : tercet_fail(error, TERCET_ERROR_INPUT,
                                               "%s: %s must hold plain numbers, without units", frame->name,
                                               column->name);
    }
    return true;
}

/* A name that is typed in two ways would make two people, phases or groups of one. Tercet's own table, which
 * has `pool`, holds IDs as they came, and two of those may well differ only in case. */
static bool check_spelling(const Frame *frame, const Cursor *cursor, GError **error) {
    static const size_t sets[][2] = {
        {PHASE, PHASE}, {CONDITION, CONDITION}, {FIRST, SECOND}, {PARTICIPANT, PARTICIPANT}};
    for (size_t i = 0; i < G_N_ELEMENTS(sets) && !(sets[i][0] == PARTICIPANT && cursor->columns[POOL]); i++) {
        g_autoptr(Names) names = names_new();
        for (size_t k = 0; k < (sets[i][0] == sets[i][1] ? 1 : 2); k++)
            for (Cursor at = *cursor; at.columns[sets[i][k]] && at.row < frame->rows; at.row++)
                if (is_new(&at, sets[i][k]))
                    names_add(names, text_at(&at, sets[i][k], ""));
        if (!frame_check_spelling(sets[i][0] == FIRST ? "category_1 or category_2" : column_names[sets[i][0]],
                                  names, error)) {
            g_prefix_error(error, "%s: ", frame->name);
            return false;
        }
    }
    return true;
}

static LearningAnswer answer_at(Cursor *cursor, const Options *options, size_t phase_number) {
    const size_t trial = count_at(cursor, TRIAL, 1);
    const size_t block = (trial - 1) / (options->block ? options->block : LEARNING_BLOCK) + 1;
    return (LearningAnswer){
        name_at(cursor, PARTICIPANT, ""),
        text_at(cursor, CONDITION, ""),
        name_at(cursor, PHASE, ""),
        {name_at(cursor, FIRST, ""), name_at(cursor, SECOND, "")},
        count_at(cursor, N, phase_number + trial),
        trial,
        options->block ? block : count_at(cursor, BLOCK, block),
        flag_at(cursor, FEEDBACK, false),
        flag_at(cursor, CORRECT, false),
        number_at(cursor, EXPOSURE),
    };
}

/* Returns the counts of participants. */
static json_t *read_answers(const Frame *frame, const Options *options, Learning *learning, GError **error) {
    Cursor cursor = {0};
    if (!find_columns(frame, &cursor, error) || !check_spelling(frame, &cursor, error))
        return NULL;
    g_autoptr(Names) kept = names_new(), excluded = names_new(), unfinished = names_new(),
                     pools = names_new(), phases = names_new();
    for (size_t phase = 0; cursor.row < frame->rows; cursor.row++) {
        if (is_new(&cursor, PHASE))
            phase = names_add(phases, text_at(&cursor, PHASE, ""));
        /* Without n, the phases are in the table's order, those with feedback first. */
        const size_t order = phase + (flag_at(&cursor, FEEDBACK, false) ? 0 : frame->rows);
        const LearningAnswer answer = answer_at(&cursor, options, order);
        Names *among = flag_at(&cursor, EXCLUDED, false) && !options->keep_excluded     ? excluded
                       : !flag_at(&cursor, FINISHED, true) && !options->keep_unfinished ? unfinished
                                                                                        : kept;
        if (is_new(&cursor, PARTICIPANT) || is_new(&cursor, EXCLUDED) || is_new(&cursor, FINISHED))
            names_add(among, answer.participant);
        if (is_new(&cursor, POOL) && names_add(pools, text_at(&cursor, POOL, "real")) > 0)
            refuse(&cursor, POOL, "the same in every row");
        if (cursor.failure || (among == kept && !learning_add(learning, &answer, &cursor.failure))) {
            g_propagate_prefixed_error(error, cursor.failure, "%s: line %zu: ", frame->name,
                                       frame->lines[cursor.row]);
            return NULL;
        }
    }
    if (names_count(kept) == 0) {
        tercet_fail(error, TERCET_ERROR_INPUT,
                    "%s has nobody who has finished and is not excluded; see --keep-unfinished", frame->name);
        return NULL;
    }
    return json_pack("{s:I, s:I, s:I, s:s}", "participants", (json_int_t)names_count(kept), "excluded",
                     (json_int_t)names_count(excluded), "unfinished", (json_int_t)names_count(unfinished),
                     "pool", names_get(pools, 0));
}

#define T_TEST "se:f low:f high:f t:f df:i p:p d:f"
static const struct {
    const char *name, *title, *columns;
    bool shown;
} layouts[] = {
    {"accuracy", "Accuracy, with 95% intervals and t-tests against chance",
     "phase:s block:i first:i last:i participants:i accuracy:f " T_TEST, true},
    {"differences", "Paired t-tests", "from:s to:s participants:i difference:f " T_TEST, true},
    {"learners", "Each participant", "participant:s category_1:s last_block:f p:p generalisation:f outcome:s",
     true},
    {"exposure", "How long the items were on the screen",
     "phase:s trials:i median_ms:g shortest_ms:g longest_ms:g off:i", true},
    {"curve", "The learning curve", "phase:s first:i last:i participants:i accuracy:f se:f low:f high:f",
     false},
};
enum { SHOWN_ROWS = 40 };

static void add_tables(Tables *tables, const json_t *rules) {
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_autofree char *columns =
            g_strconcat(json_array_size(rules) > 1 ? "condition:s labels:s " : "", layouts[i].columns, NULL);
        ResultTable *table = tables_add(tables, layouts[i].name, layouts[i].title, columns);
        size_t r, k, count = 0;
        const json_t *rule, *row;
        json_array_foreach(rules, r, rule) {
            const json_t *labels = json_object_get(rule, "labels");
            json_array_foreach(json_object_get(rule, layouts[i].name), k, row) {
                g_autoptr(json_t) values =
                    json_pack("{s:O, s:s++}", "condition", json_object_get(rule, "condition"), "labels",
                              json_string_value(json_array_get(labels, 0)), "/",
                              json_string_value(json_array_get(labels, 1)));
                json_object_update(values, (json_t *)row);
                tables_row_from(table, values);
                count++;
            }
        }
        tables_limit(table, layouts[i].shown && count ? SHOWN_ROWS : 0);
    }
}

static json_t *read_networks(char **paths, const json_t *rules, GError **error) {
    g_autoptr(json_t) networks = json_array();
    for (; paths && *paths; paths++) {
        json_t *network = result_file_read(*paths, error);
        if (json_array_append_new(networks, network) != 0)
            return NULL;
        const json_t *labels = json_object_get(network, "labels");
        bool known = json_array_size(rules) == 0;
        for (size_t i = 0; i < json_array_size(rules); i++)
            known |= json_equal(labels, json_object_get(json_array_get(rules, i), "labels"));
        if (!known) {
            tercet_fail(error, TERCET_ERROR_INPUT,
                        "%s: the network learned \"%s\" and \"%s\", which are not the people's labels",
                        *paths, json_string_value(json_array_get(labels, 0)),
                        json_string_value(json_array_get(labels, 1)));
            return NULL;
        }
    }
    return g_steal_pointer(&networks);
}

static void add_networks(Tables *tables, const json_t *networks) {
    ResultTable *table = tables_add(tables, "networks", "Networks",
                                    "model:s transfer:s preset:s set:s n:i accuracy:f low:f high:f");
    size_t i, k;
    json_t *network, *set;
    json_array_foreach(networks, i, network) {
        json_array_foreach(json_object_get(network, "sets"), k, set) {
            g_autoptr(json_t) values = json_copy(network);
            json_object_update(values, set);
            tables_row_from(table, values);
        }
    }
}

static void say_outcomes(const Cli *cli, const json_t *rules, double criterion) {
    size_t r;
    const json_t *rule;
    json_array_foreach(rules, r, rule) {
        const json_t *labels = json_object_get(rule, "labels");
        const char *condition = json_text_at(rule, "condition");
        cli_say(cli, "Learned       %lld of %lld got over %g%% in their last block",
                json_integer_at(rule, "learned"), json_integer_at(rule, "participants"), 100 * criterion);
        if (json_is_integer(json_object_get(rule, "generalised")))
            cli_say(cli, ", and %lld of them without feedback too", json_integer_at(rule, "generalised"));
        if (json_array_size(rules) > 1)
            cli_say(cli, " (%s%s%s/%s)", condition, *condition ? ": " : "",
                    json_string_value(json_array_get(labels, 0)),
                    json_string_value(json_array_get(labels, 1)));
        cli_say(cli, "\n");
    }
}

static bool run(Cli *cli, GError **error) {
    Options options = {0};
    double criterion = LEARNING_CRITERION;
    g_autofree char *encoding = NULL;
    g_auto(GStrv) files = NULL;
    const GOptionEntry entries[] = {
        {"network", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &files,
         "The JSON of `relations test`, to set beside the people; can be repeated", "FILE"},
        {"block", 0, 0, G_OPTION_ARG_INT, &options.block,
         "Trials in a block (default: as in the table, or 50)", "N"},
        {"criterion", 0, 0, G_OPTION_ARG_DOUBLE, &criterion,
         "A learner gets more than this share right (default: 0.85)", "X"},
        {"keep-excluded", 0, 0, G_OPTION_ARG_NONE, &options.keep_excluded, "Use those marked as excluded too",
         NULL},
        {"keep-unfinished", 0, 0, G_OPTION_ARG_NONE, &options.keep_unfinished,
         "Use those who did not finish too", NULL},
        {"encoding", 0, 0, G_OPTION_ARG_FILENAME, &encoding,
         "The encoding of a file that is not UTF-8, such as windows-1252", "NAME"},
        {0},
    };
    g_autoptr(Tables) tables = tables_new(cli);
    if (!cli_parse(cli, entries, error) || !cli_check_range("--criterion", criterion, 0.5, 1, error) ||
        (options.block && !cli_check_range("--block", options.block, 1, LEARNING_MAX_TRIAL, error)) ||
        !tables_open(tables, error))
        return false;
    if (!cli->count && !files)
        return tercet_fail(error, TERCET_ERROR_USAGE, "name a category.csv");
    g_autoptr(Frame) frame = cli->count ? frame_read(cli->args[0], encoding, error) : NULL;
    g_autoptr(Learning) learning = learning_new();
    g_autoptr(json_t) result = frame        ? read_answers(frame, &options, learning, error)
                               : cli->count ? NULL
                                            : json_object();
    if (!result)
        return false;
    g_autoptr(json_t) rules = learning_report(learning, criterion),
                      networks = read_networks(files, rules, error);
    if (!networks)
        return false;
    const char *pool = json_text_at(result, "pool");
    if (frame)
        cli_say(cli, "Participants  %lld%s; left out: %lld excluded, %lld unfinished\n",
                json_integer_at(result, "participants"), g_str_equal(pool, "real") ? "" : " (NOT REAL ONES)",
                json_integer_at(result, "excluded"), json_integer_at(result, "unfinished"));
    say_outcomes(cli, rules, criterion);
    if (frame)
        add_tables(tables, rules);
    if (files)
        add_networks(tables, networks);
    json_object_update_new(
        result, json_pack("{s:f, s:O, s:O}", "criterion", criterion, "rules", rules, "networks", networks));
    return tables_finish(tables, g_steal_pointer(&result), error);
}

const Command command_categories = {
    .name = "categories",
    .arguments = "[CATEGORY]",
    .min_args = 0,
    .max_args = 1,
    .summary = "Measure how people learn two categories, and whether they generalise",
    .details = "CATEGORY is a study's category.csv, or any table with participant, task_name (the\n"
               "phase), trial, feedback and correct. It gives the accuracy in each block and phase,\n"
               "t-tests against chance, between blocks and from the last block to each phase without\n"
               "feedback, and who learned.\n\n"
               "Example: tercet categories category.csv -o results\n",
    .group = GROUP_ANALYSIS,
    .figures = FIGURES_PLAIN,
    .run = run,
};
