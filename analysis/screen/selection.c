#include "screen/selection.h"

#include "io/item_table.h"

#include <math.h>

#define MAX_LISTED_QUESTIONS 12

/* The summary shows how much hangs on the threshold by also counting at these multiples of it. */
static const double nearby_factors[NEARBY_THRESHOLDS] = {2.0 / 3, 5.0 / 6, 7.0 / 6, 4.0 / 3};

void selection_options_clear(SelectionOptions *options) {
    g_clear_pointer(&options->task, g_free);
    g_clear_pointer(&options->condition, g_free);
    g_clear_pointer(&options->dropped, g_strfreev);
    g_clear_pointer(&options->min_mean_rt_ms, g_free);
}

static bool matches(const Question *question, JudgmentKind kind, const SelectionOptions *options) {
    return question->kind == kind && (!options->task || g_str_equal(options->task, question->task)) &&
           (!options->condition || g_str_equal(options->condition, question->condition));
}

static size_t count_matches(const Judgments *judgments, JudgmentKind kind, const SelectionOptions *options) {
    size_t count = 0;
    for (size_t i = 0; i < judgments->question_count; i++)
        count += matches(&judgments->questions[i], kind, options);
    return count;
}

JudgmentKind selection_embedded_kind(const Judgments *judgments, const SelectionOptions *options) {
    const SelectionOptions any = {0};
    const bool no_triplets = !count_matches(judgments, KIND_TRIPLET, &any);
    const bool odd_one_out = count_matches(judgments, KIND_ODD_ONE_OUT, no_triplets ? &any : options) &&
                             !count_matches(judgments, KIND_TRIPLET, options);
    return odd_one_out ? KIND_ODD_ONE_OUT : KIND_TRIPLET;
}

JudgmentKind selection_kind(const Judgments *judgments, const SelectionOptions *options) {
    const JudgmentKind kind = selection_embedded_kind(judgments, options);
    const bool only_pairs =
        count_matches(judgments, KIND_PAIR, options) && !count_matches(judgments, kind, options);
    return only_pairs ? KIND_PAIR : kind;
}

/* The matching questions, one to a line, as the options that would choose each. */
static char *list_questions(const Judgments *judgments, JudgmentKind kind, const SelectionOptions *options) {
    bool conditions = false;
    for (size_t i = 0; i < judgments->question_count; i++)
        conditions |= judgments->questions[i].kind == kind && *judgments->questions[i].condition;
    GString *text = g_string_new(NULL);
    for (size_t i = 0, listed = 0; i < judgments->question_count; i++) {
        const Question *question = &judgments->questions[i];
        if (!matches(question, kind, options))
            continue;
        if (listed++ == MAX_LISTED_QUESTIONS) {
            g_string_append(text, "\n  ...");
            break;
        }
        g_string_append_printf(text, "\n  --task \"%s\"", question->task);
        if (conditions)
            g_string_append_printf(text, " --condition \"%s\"", question->condition);
    }
    return g_string_free(text, FALSE);
}

static bool check_one_question(const Judgments *judgments, JudgmentKind kind, const SelectionOptions *options,
                               GError **error) {
    const SelectionOptions any = {0};
    const size_t count = count_matches(judgments, kind, options);
    if (count == 1 || (count > 1 && options->pool))
        return true;
    if (!count_matches(judgments, kind, &any))
        return tercet_fail(error, TERCET_ERROR_INPUT, "there are no %ss here%s", kind_names[kind],
                           !judgments->count   ? ""
                           : kind == KIND_PAIR ? "; `tercet fit` analyses triplets"
                                               : "; `tercet rank` analyses pairs");
    g_autofree char *list = list_questions(judgments, kind, count ? options : &any);
    if (!count)
        return tercet_fail(error, TERCET_ERROR_INPUT, "no %ss have that task and condition; choose from:%s",
                           kind_names[kind], list);
    return tercet_fail(
        error, TERCET_ERROR_INPUT,
        "these %ss answer %zu different questions; give --pool to treat them as one, or choose:%s",
        kind_names[kind], count, list);
}

static bool read_threshold(const Judgments *judgments, JudgmentKind kind, const char *typed,
                           double *threshold, GError **error) {
    if (!typed) {
        *threshold = kind == KIND_TRIPLET && !judgments->has_excluded ? DEFAULT_MIN_MEAN_RT_MS : 0;
        return true;
    }
    return threshold_read("--min-mean-rt-ms", typed, threshold, error);
}

/* Takes everybody's times, and keeps only the rows of the chosen questions. */
static void narrow(Judgments *judgments, JudgmentKind kind, const SelectionOptions *options,
                   Respondent *respondents) {
    g_autofree bool *chosen = g_new(bool, judgments->question_count);
    for (size_t i = 0; i < judgments->question_count; i++)
        chosen[i] = matches(&judgments->questions[i], kind, options);
    size_t count = 0;
    for (size_t i = 0; i < judgments->count; i++) {
        const Judgment row = judgments->rows[i];
        if (row.participant != NAMES_NONE && judgments->questions[row.question].kind == kind)
            conduct_add_time(&respondents[row.participant].conduct, row.role, row.rt_ms);
        if (chosen[row.question])
            judgments->rows[count++] = row;
    }
    judgments->count = count;
}

bool *selection_dropped(const SelectionOptions *options, const Names *items, GError **error) {
    g_autoptr(Names) unwanted = names_new();
    for (char **name = options->dropped; name && *name; name++)
        names_add(unwanted, *name);
    g_autofree uint32_t *numbers = items_match(unwanted, items, error);
    if (!numbers)
        return g_prefix_error(error, "--drop: "), NULL;
    bool *dropped = g_new0(bool, names_count(items) + 1);
    for (size_t i = 0; i < names_count(unwanted); i++)
        dropped[numbers[i]] = true;
    return dropped;
}

static bool drop_items(Judgments *judgments, const SelectionOptions *options, Selection *selection,
                       GError **error) {
    g_autofree bool *dropped = selection_dropped(options, judgments->items, error);
    if (!dropped)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < judgments->count; i++) {
        const Judgment row = judgments->rows[i];
        if (!dropped[row.winner] && !dropped[row.loser] && (row.head == NO_ITEM || !dropped[row.head]))
            judgments->rows[count++] = row;
    }
    selection->dropped_rows = judgments->count - count;
    judgments->count = count;
    return count || tercet_fail(error, TERCET_ERROR_INPUT, "--drop leaves no answers");
}

static void exclude(Judgments *judgments, Selection *selection) {
    for (size_t i = 0; i < judgments->count; i++) {
        Judgment *row = &judgments->rows[i];
        if (row->participant != NAMES_NONE) {
            Respondent *respondent = &selection->respondents[row->participant];
            row->excluded |= conduct_too_fast(&respondent->conduct, selection->min_mean_rt_ms);
            respondent->rows++;
            respondent->kept += !row->excluded;
        }
        selection->excluded_rows += row->excluded;
    }
    for (size_t i = 0; i < names_count(judgments->participants); i++) {
        const Respondent *respondent = &selection->respondents[i];
        if (respondent->rows) {
            selection->participants++;
            selection->excluded += !respondent->kept;
            selection->timed += respondent->conduct.rt_count > 0;
        }
    }
}

size_t selection_count_faster(const Selection *selection, double threshold) {
    size_t count = 0;
    for (size_t i = 0; i < names_count(selection->judgments->participants); i++)
        count +=
            selection->respondents[i].rows && conduct_too_fast(&selection->respondents[i].conduct, threshold);
    return count;
}

double selection_nearby_threshold(const Selection *selection, size_t i) {
    return round(nearby_factors[i] * selection->min_mean_rt_ms);
}

char *selection_describe_nearby(const Selection *selection) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < NEARBY_THRESHOLDS; i++) {
        const double threshold = selection_nearby_threshold(selection, i);
        g_string_append_printf(text, "%s%zu at %g ms", i ? ", " : "",
                               selection_count_faster(selection, threshold), threshold);
    }
    return g_string_free(text, FALSE);
}

Selection *selection_apply(Judgments *judgments, JudgmentKind kind, const SelectionOptions *options,
                           GError **error) {
    g_autoptr(Selection) selection = g_new0(Selection, 1);
    if (!read_threshold(judgments, kind, options->min_mean_rt_ms, &selection->min_mean_rt_ms, error) ||
        !check_one_question(judgments, kind, options, error))
        return NULL;
    selection->judgments = judgments;
    selection->respondents = g_new0(Respondent, names_count(judgments->participants));
    narrow(judgments, kind, options, selection->respondents);
    if (options->dropped && !drop_items(judgments, options, selection, error))
        return NULL;
    exclude(judgments, selection);

    const size_t too_fast = selection_count_faster(selection, selection->min_mean_rt_ms);
    if (!options->min_mean_rt_ms && 2 * too_fast > selection->participants) {
        g_autofree char *nearby = selection_describe_nearby(selection);
        tercet_fail(error, TERCET_ERROR_INPUT,
                    "the default rule, a mean response time of at least %d ms, would drop %zu of %zu "
                    "participants (%s). Choose a threshold with --min-mean-rt-ms, or 0 to keep everybody",
                    DEFAULT_MIN_MEAN_RT_MS, too_fast, selection->participants, nearby);
        return NULL;
    }
    return g_steal_pointer(&selection);
}

void selection_free(Selection *selection) {
    if (selection)
        g_free(selection->respondents);
    g_free(selection);
}
