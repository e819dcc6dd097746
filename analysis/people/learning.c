#include "people/learning.h"

#include "base/item_names.h"
#include "base/key_sort.h"
#include "base/order.h"
#include "base/rng.h"
#include "stats/distributions.h"
#include "stats/moments.h"

#define CHANCE 0.5
#define ALPHA 0.05

typedef struct {
    uint64_t stretch; /* its block or its step of the curve, while the rows are sorted by that */
    uint32_t person, trial, block;
    bool correct;
} Row;

typedef struct {
    const char *name;
    bool feedback;
    size_t starts_at;         /* the lowest n */
    GArray *rows, *exposures; /* those that are known, in ms */
} Phase;

/* One pair of labels under one condition. */
typedef struct {
    char *condition, *labels[2];
    Names *people, *phase_names;
    GByteArray *first_labels; /* for each person, which label was Category 1 */
    GArray *phases;
    GHashTable *seen; /* person, phase and 32 trials -> a bit for each of those */
    void *latest_key; /* whose bits are not yet in `seen` */
    uint32_t latest_bits;
} Group;

struct Learning {
    GPtrArray *groups;
};

static void free_group(void *data) {
    Group *group = data;
    for (size_t i = 0; i < group->phases->len; i++) {
        g_array_unref(g_array_index(group->phases, Phase, i).rows);
        g_array_unref(g_array_index(group->phases, Phase, i).exposures);
    }
    g_array_unref(group->phases);
    g_free(group->condition);
    g_free(group->labels[0]);
    g_free(group->labels[1]);
    names_free(group->people);
    names_free(group->phase_names);
    g_byte_array_unref(group->first_labels);
    g_hash_table_unref(group->seen);
    g_free(group);
}

Learning *learning_new(void) {
    Learning *learning = g_new(Learning, 1);
    learning->groups = g_ptr_array_new_with_free_func(free_group);
    return learning;
}

void learning_free(Learning *learning) {
    if (learning)
        g_ptr_array_unref(learning->groups);
    g_free(learning);
}

/* The groups stay in order of condition and labels. NULL if there are too many. */
static Group *group_for(Learning *learning, const char *condition, const char *low, const char *high) {
    guint at = 0;
    for (; at < learning->groups->len; at++) {
        Group *group = learning->groups->pdata[at];
        int order = strcmp(group->condition, condition);
        order = order ? order : strcmp(group->labels[0], low);
        order = order ? order : strcmp(group->labels[1], high);
        if (order == 0)
            return group;
        if (order > 0)
            break;
    }
    if (learning->groups->len == LEARNING_MAX_GROUPS)
        return NULL;
    Group *group = g_new(Group, 1);
    *group = (Group){g_strdup(condition),
                     {g_strdup(low), g_strdup(high)},
                     names_new(),
                     names_new(),
                     g_byte_array_new(),
                     g_array_new(false, false, sizeof(Phase)),
                     g_hash_table_new(NULL, NULL),
                     NULL,
                     0};
    g_ptr_array_insert(learning->groups, (gint)at, group);
    return group;
}

static bool first_sight(Group *group, uint32_t phase, const Row *row) {
    void *key = GSIZE_TO_POINTER(rng_mix(
        ((uint64_t)row->person * LEARNING_MAX_GROUPS + phase) * LEARNING_MAX_TRIAL + row->trial / 32));
    if (key != group->latest_key) {
        g_hash_table_insert(group->seen, group->latest_key, GUINT_TO_POINTER(group->latest_bits));
        group->latest_key = key;
        group->latest_bits = GPOINTER_TO_UINT(g_hash_table_lookup(group->seen, key));
    }
    const uint32_t seen = group->latest_bits, bit = 1U << row->trial % 32;
    group->latest_bits |= bit;
    return !(seen & bit);
}

bool learning_add(Learning *learning, const LearningAnswer *answer, GError **error) {
    const uint8_t first = strcmp(answer->labels[0], answer->labels[1]) > 0;
    Group *group = group_for(learning, answer->condition, answer->labels[first], answer->labels[!first]);
    const uint32_t number = group ? names_add(group->phase_names, answer->phase) : 0;
    if (!group || number == LEARNING_MAX_GROUPS)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "there are more than %d conditions, pairs of labels or phases",
                           LEARNING_MAX_GROUPS);
    const Row row = {0, names_add(group->people, answer->participant), answer->trial, answer->block,
                     answer->correct};
    if (row.person == group->first_labels->len)
        g_byte_array_append(group->first_labels, &first, 1);
    if (number == group->phases->len) {
        const Phase added = {names_get(group->phase_names, number), answer->feedback, SIZE_MAX,
                             g_array_new(false, false, sizeof(Row)),
                             g_array_new(false, false, sizeof(double))};
        g_array_append_val(group->phases, added);
    }
    Phase *phase = &g_array_index(group->phases, Phase, number);
    if (phase->feedback != answer->feedback)
        return tercet_fail(error, TERCET_ERROR_INPUT, "\"%s\" has trials both with feedback and without",
                           answer->phase);
    if (!first_sight(group, number, &row))
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s has trial %u of \"%s\" twice", answer->participant,
                           row.trial, answer->phase);
    phase->starts_at = MIN(phase->starts_at, answer->n + 1 - MIN(answer->n, answer->trial));
    g_array_append_val(phase->rows, row);
    if (!isnan(answer->exposure_ms))
        g_array_append_vals(phase->exposures, &answer->exposure_ms, 1);
    return true;
}

/* Each person's answers over a stretch of a phase. */
typedef struct {
    const Phase *phase;
    uint32_t block; /* 0 for none */
    uint32_t first, last;
    size_t people;
    struct {
        uint32_t trials, correct;
    } of[];
} Stage;

static Stage *stage_new(const Group *group, const Phase *phase, uint32_t block) {
    const size_t people = names_count(group->people);
    Stage *stage = g_malloc0(sizeof *stage + people * sizeof stage->of[0]);
    *stage = (Stage){phase, block, UINT32_MAX, 0, people};
    return stage;
}

static void stage_count(Stage *stage, const Row *row) {
    stage->first = MIN(stage->first, row->trial);
    stage->last = MAX(stage->last, row->trial);
    stage->of[row->person].trials++;
    stage->of[row->person].correct += row->correct;
}

/* NaN for somebody with no answers there, or no stage. */
static double share(const Stage *stage, size_t person) {
    return stage && stage->of[person].trials ? (double)stage->of[person].correct / stage->of[person].trials
                                             : NAN;
}

/* Student's t-test of the stage's shares against chance, or paired with those of `against`. */
static json_t *t_test(const Stage *stage, const Stage *against) {
    Moments moments = {0};
    for (size_t person = 0; person < stage->people; person++) {
        const double value = share(stage, person) - (against ? share(against, person) : 0);
        if (!isnan(value))
            moments_add(&moments, value);
    }
    const double count = moments.count, mean = moments.mean;
    /* Equal differences of shares can differ by rounding, which must not pass for a tiny variance. */
    const double sd = count < 2 ? NAN : moments.squares < 1e-20 ? 0 : moments_deviation(moments);
    const double se = sd / sqrt(count);
    const double reach = count < 2 ? NAN : se * t_quantile(1 - ALPHA / 2, count - 1);
    const double d = sd > 0 ? (mean - (against ? 0 : CHANCE)) / sd : NAN, t = d * sqrt(count);
    return json_pack("{s:I, s:o, s:o, s:o, s:o, s:o, s:I, s:o, s:o}", "participants", (json_int_t)count,
                     against ? "difference" : "accuracy", json_measure(count ? mean : NAN), "se",
                     json_measure(se), "low",
                     json_measure(isnan(reach) ? NAN : fmax(mean - reach, against ? -1 : 0)), "high",
                     json_measure(isnan(reach) ? NAN : fmin(mean + reach, 1)), "t", json_measure(t), "df",
                     (json_int_t)fmax(count - 1, 0), "p",
                     json_measure(isnan(t) ? NAN : 2 * t_tail(fabs(t), count - 1)), "d", json_measure(d));
}

static json_t *stage_name(const Stage *stage) {
    return stage->block ? json_sprintf("%s, block %u", stage->phase->name, stage->block)
                        : json_string(stage->phase->name);
}

static void add_row(json_t *report, const char *table, json_t *row, json_t *more) {
    json_object_update_new(row, more);
    json_array_append_new(json_object_get(report, table), row);
}

static void add_accuracy(json_t *report, const char *table, const Stage *stage) {
    add_row(report, table,
            json_pack("{s:s, s:b, s:o, s:I, s:I}", "phase", stage->phase->name, "feedback",
                      stage->phase->feedback, "block",
                      stage->block ? json_integer(stage->block) : json_null(), "first",
                      (json_int_t)stage->first, "last", (json_int_t)stage->last),
            t_test(stage, NULL));
}

static void add_difference(json_t *report, const Stage *from, const Stage *to) {
    if (from)
        add_row(report, "differences",
                json_pack("{s:o, s:o}", "from", stage_name(from), "to", stage_name(to)), t_test(to, from));
}

static uint32_t block_of(const Row *row) {
    return row->block;
}

static uint32_t step_of(const Row *row) {
    return (row->trial - 1) / LEARNING_CURVE_STEP + 1;
}

/* The rows from *at on that have one key. Start with 0; NULL after the last. */
static Stage *next_stage(const Group *group, const Phase *phase, uint32_t (*key_of)(const Row *),
                         size_t *at) {
    Row *rows = (Row *)phase->rows->data;
    if (*at == 0) {
        bool sorted = true;
        for (size_t i = 0; i < phase->rows->len; i++) {
            rows[i].stretch = key_of(&rows[i]);
            sorted &= i == 0 || rows[i - 1].stretch <= rows[i].stretch;
        }
        if (!sorted)
            key_sort(rows, phase->rows->len, sizeof *rows);
    }
    if (*at == phase->rows->len)
        return NULL;
    Stage *stage = stage_new(group, phase, key_of(&rows[*at]));
    for (; *at < phase->rows->len && rows[*at].stretch == stage->block; ++*at)
        stage_count(stage, &rows[*at]);
    return stage;
}

/* Returns the last block. */
static Stage *add_blocks(json_t *report, const Group *group, const Phase *phase) {
    size_t at = 0, count = 0;
    for (Stage *step; (step = next_stage(group, phase, step_of, &at)); g_free(step)) {
        step->block = 0;
        add_accuracy(report, "curve", step);
    }
    at = 0;
    g_autofree Stage *first = next_stage(group, phase, block_of, &at);
    Stage *last = NULL;
    add_accuracy(report, "accuracy", first);
    for (Stage *block; (block = next_stage(group, phase, block_of, &at)); count++) {
        add_accuracy(report, "accuracy", block);
        add_difference(report, last ? last : first, block);
        g_free(last);
        last = block;
    }
    if (count > 1)
        add_difference(report, first, last);
    return last ? last : g_steal_pointer(&first);
}

static void add_exposure(json_t *report, const Phase *phase) {
    double *times = (double *)phase->exposures->data;
    size_t count = phase->exposures->len, off = 0;
    if (count == 0)
        return;
    const double median = doubles_median(times, count);
    for (size_t i = 0; i < count; i++)
        off += fabs(times[i] - median) > LEARNING_EXPOSURE_SLACK_MS;
    json_array_append_new(json_object_get(report, "exposure"),
                          json_pack("{s:s, s:I, s:f, s:f, s:f, s:I}", "phase", phase->name, "trials",
                                    (json_int_t)count, "median_ms", median, "shortest_ms", times[0],
                                    "longest_ms", times[count - 1], "off", (json_int_t)off));
}

static void add_learners(json_t *report, const Group *group, const Stage *last, const Stage *tests,
                         double criterion) {
    g_autofree uint32_t *order = items_in_order(group->people);
    json_int_t learned = 0, generalised = 0;
    for (size_t i = 0; last && i < last->people; i++) {
        const uint32_t person = order[i];
        const double learnt = share(last, person), kept = share(tests, person);
        if (isnan(learnt))
            continue;
        learned += learnt > criterion;
        generalised += learnt > criterion && kept > criterion;
        const double p = binomial_tail(last->of[person].correct, last->of[person].trials, CHANCE);
        const char *outcome = learnt <= criterion ? (p < ALPHA ? "above chance" : "did not learn")
                              : kept > criterion  ? "generalised"
                                                  : "learned";
        json_array_append_new(
            json_object_get(report, "learners"),
            json_pack("{s:s, s:s, s:f, s:o, s:o, s:s}", "participant", names_get(group->people, person),
                      "category_1", group->labels[group->first_labels->data[person]], "last_block", learnt,
                      "p", json_measure(p), "generalisation", json_measure(kept), "outcome", outcome));
    }
    json_object_set_new(report, "learned", json_integer(learned));
    json_object_set_new(report, "generalised", tests->last ? json_integer(generalised) : json_null());
}

/* Counterbalanced phases start equally early. */
static int compare_phases(const void *first, const void *second) {
    const Phase *a = first, *b = second;
    return a->starts_at != b->starts_at ? (a->starts_at < b->starts_at ? -1 : 1) : strcmp(a->name, b->name);
}

static json_t *report_group(const Group *group, double criterion) {
    json_t *report =
        json_pack("{s:s, s:[ss], s:I, s:[], s:[], s:[], s:[], s:[]}", "condition", group->condition, "labels",
                  group->labels[0], group->labels[1], "participants", (json_int_t)names_count(group->people),
                  "accuracy", "differences", "learners", "curve", "exposure");
    g_autoptr(GArray) phases = g_array_copy(group->phases);
    g_array_sort(phases, compare_phases);
    g_autofree Stage *last_block = NULL, *tests = stage_new(group, NULL, 0);
    for (const Phase *phase = (Phase *)phases->data; phase < (Phase *)phases->data + phases->len; phase++) {
        g_autofree Stage *whole = stage_new(group, phase, 0);
        for (size_t i = 0; i < phase->rows->len; i++) {
            stage_count(whole, &g_array_index(phase->rows, Row, i));
            if (!phase->feedback)
                stage_count(tests, &g_array_index(phase->rows, Row, i));
        }
        if (phase->feedback) {
            g_free(last_block);
            last_block = add_blocks(report, group, phase);
        } else {
            add_difference(report, last_block, whole);
        }
        add_accuracy(report, "accuracy", whole);
        add_exposure(report, phase);
    }
    add_learners(report, group, last_block, tests, criterion);
    return report;
}

json_t *learning_report(const Learning *learning, double criterion) {
    json_t *reports = json_array();
    for (size_t i = 0; i < learning->groups->len; i++)
        json_array_append_new(reports, report_group(learning->groups->pdata[i], criterion));
    return reports;
}
