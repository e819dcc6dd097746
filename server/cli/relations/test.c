#include "cli/relations/relations.h"
#include "cli/shared/tables.h"

typedef struct {
    const Trained *trained;
    Progress *progress;
    ResultTable *sets, *labels, *answers;
} Testing;

typedef struct {
    const char *name;
    Examples *examples;
} TestSet;

static void test_set_clear(void *set) {
    examples_free(((TestSet *)set)->examples);
}

static Image *example(size_t index, const void *examples, GError **error) {
    return examples_image(examples, index, error);
}

static bool add_set(GArray *sets, const Trained *trained, const char *name, Examples *examples,
                    GError **error) {
    if (!examples)
        return false;
    g_array_append_vals(sets, &(TestSet){name, examples}, 1);
    for (uint32_t k = 0; k < names_count(examples->labels->names); k++) {
        const char *label = names_get(examples->labels->names, k);
        if (names_find(trained->labels, label) == NAMES_NONE)
            return tercet_fail(error, TERCET_ERROR_INPUT,
                               "%s has the label \"%s\", which the network did not learn; it has such labels "
                               "as \"%s\" and \"%s\"",
                               name, label, names_get(trained->labels, 0), names_get(trained->labels, 1));
    }
    return true;
}

static void put_verdict(ResultTable *sets, const char *name, Verdict v) {
    tables_row(sets, name, v.n, v.correct, v.accuracy, v.low, v.high, v.p);
}

static bool put_validation(const Testing *testing, const char *run, GError **error) {
    Verdict v;
    json_int_t n, correct;
    if (json_unpack(json_object_get(testing->trained->result, "validation"), "{sI sI sF sF sF sF}", "n", &n,
                    "correct", &correct, "accuracy", &v.accuracy, "low", &v.low, "high", &v.high, "p",
                    &v.p) != 0)
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s does not say how its validation went", run);
    v.n = (size_t)n;
    v.correct = (size_t)correct;
    put_verdict(testing->sets, "validation", v);
    return true;
}

static bool test_set(const Testing *testing, const TestSet *set, GError **error) {
    const Examples *examples = set->examples;
    const Names *known = testing->trained->labels, *own = examples->labels->names;
    Pace pace = pace_start(testing->progress, set->name);
    const Frozen scorer = relations_scorer(testing->trained, &pace);
    g_autofree float *scores = frozen_run(&scorer, examples->count, example, examples, error);
    if (!scores)
        return false;
    const size_t classes = names_count(known);
    g_autofree size_t *shown = g_new0(size_t, classes), *right = g_new0(size_t, classes);
    for (uint32_t i = 0; i < examples->count; i++) {
        const float *row = scores + i * classes;
        const uint32_t best = (uint32_t)scores_best(row, classes), label = examples->labels->of[i];
        shown[label]++;
        right[label] += best == names_find(known, names_get(own, label));
        tables_row(testing->answers, set->name, names_get(examples->items, i), names_get(own, label),
                   names_get(known, best), exp(row[best] - scores_log_total(row, classes)));
    }
    size_t correct = 0, commonest = 0;
    for (uint32_t k = 0; k < names_count(own); k++) {
        const Verdict v = verdict_of(right[k], shown[k], shown[k]);
        tables_row(testing->labels, set->name, names_get(own, k), v.n, v.correct, v.accuracy, v.low, v.high);
        correct += right[k];
        commonest = MAX(commonest, shown[k]);
    }
    put_verdict(testing->sets, set->name, verdict_of(correct, examples->count, commonest));
    return true;
}

static bool add_source(GArray *sets, const Trained *trained, const char *source, int count, uint64_t seed,
                       const char *encoding, GError **error) {
    const Relation *relation = relation_named(source);
    if (!relation)
        return add_set(sets, trained, source, relations_open_folder(source, encoding, error), error);
    for (const StimulusSet *set = relation->sets + 1; set->name; set++)
        if (!add_set(sets, trained, set->name,
                     examples_drawn(&(Series){relation, set, FRAME_OF_PAPER, seed},
                                    count == NOT_GIVEN ? set->count : (size_t)count),
                     error))
            return false;
    return true;
}

static bool run(Cli *cli, GError **error) {
    g_autofree char *encoding = NULL;
    int count = NOT_GIVEN;
    gint64 seed = NOT_GIVEN;
    const GOptionEntry entries[] = {
        {"count", 0, 0, G_OPTION_ARG_INT, &count,
         "Images in each of a relation's sets (default: as in the paper)", "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &seed, "Draws them (default: that of the training)", "N"},
        {"encoding", 0, 0, G_OPTION_ARG_FILENAME, &encoding, "That of labels.csv (default: UTF-8)", "NAME"},
        {0},
    };
    g_autoptr(Progress) progress = progress_new();
    g_autoptr(Tables) tables = tables_new(cli);
    if (!cli_parse(cli, entries, error) ||
        (count != NOT_GIVEN && !cli_check_range("--count", count, 2, RELATIONS_MAX_IMAGES, error)))
        return false;
    g_autoptr(Trained) trained = relations_open_run(cli->args[0], error);
    if (!trained || !tables_open(tables, error))
        return false;
    const char *const own[] = {json_text_at(trained->result, "relation"), NULL};
    const char *const *sources = cli->count > 1 ? (const char *const *)cli->args + 1 : own;
    if (!*sources)
        return tercet_fail(error, TERCET_ERROR_USAGE,
                           "%s was trained on a folder, so name the images or the relation to test it on",
                           cli->args[0]);
    g_autoptr(GArray) sets = g_array_new(FALSE, FALSE, sizeof(TestSet));
    g_array_set_clear_func(sets, test_set_clear);
    for (; *sources; sources++)
        if (!add_source(sets, trained, *sources, count,
                        seed == NOT_GIVEN ? relations_seed(trained) : (uint64_t)seed, encoding, error))
            return false;

    Testing testing = {.trained = trained, .progress = progress};
    testing.sets =
        tables_add(tables, "sets", "Accuracy on each set", "set:s n:i correct:i accuracy:f low:f high:f p:p");
    testing.labels = tables_add(tables, "labels", "Accuracy on each label",
                                "set:s label:s n:i correct:i accuracy:f low:f high:f");
    testing.answers = tables_add(tables, "answers", "Answers", "set:s item:s label:s answer:s probability:f");
    tables_note(testing.sets,
                "Intervals are exact, at 95%%. p is against always answering the commonest label.");
    tables_limit(testing.answers, 0);
    if (!put_validation(&testing, cli->args[0], error))
        return false;
    for (size_t i = 0; i < sets->len; i++)
        if (!test_set(&testing, &g_array_index(sets, TestSet, i), error))
            return false;
    progress_hide(progress);
    return tables_finish(tables, relations_introduce(cli, trained->result), error);
}

const Command relations_test = {
    .name = "test",
    .arguments = "RUN [RELATION|IMAGES...]",
    .min_args = 1,
    .max_args = SIZE_MAX,
    .summary = "Give a trained network's accuracy on each generalisation set",
    .details = "RUN is the folder that `tercet relations train` wrote, or its weights. It is tested on the\n"
               "generalisation sets of its own relation, unless you name a relation or labelled folders.\n\n"
               "Examples:\n"
               "  tercet relations test run -o results\n"
               "  tercet relations test photos-run new-photos\n",
    .run = run,
};
