/* For adaptive.bench.js: simulates one study and prints its learning curve, or times the sampler. */
#include "../support/curve.h"
#include "io/item_table.h"
#include "io/judgment_writer.h"
#include "sample/candidates.h"

#include <time.h>

enum { TIMINGS = 3 };
#define CLUSTER_SPREAD 0.15

typedef struct {
    char *kind, *truth, *people, *tercet;
    int items, dims, clusters, sampler_dims, fit_dims, seed;
    double acuity, guessers;
    gboolean adaptive, time;
} Settings;

static void check(bool ok, GError **error) {
    if (ok)
        return;
    fprintf(stderr, "adaptive_study: %s\n", *error ? (*error)->message : "bad usage");
    exit(1);
}

/* Sees a difference between any distances as well as the typical person does between typical ones. */
static Person person_by_differences(const Truth *truth, uint64_t seed, uint64_t index) {
    Person person = person_typical(truth, seed, index);
    person.yardstick = sqrt(2.0 * truth->points->cols - 1);
    return person;
}

static Truth *make_truth(const Settings *settings) {
    GError *error = NULL;
    if (settings->truth) {
        g_autoptr(Names) items = item_list_read(settings->truth, NULL, &error);
        Truth *truth = items ? truth_read(settings->truth, NULL, items, settings->seed, &error) : NULL;
        check(truth, &error);
        return truth;
    }
    Truth *truth = truth_random(settings->items, settings->dims, settings->seed);
    for (int i = settings->clusters; settings->clusters && i < settings->items; i++)
        for (int k = 0; k < settings->dims; k++)
            matrix_row(truth->points, i)[k] = CLUSTER_SPREAD * matrix_row(truth->points, i)[k] +
                                              matrix_row(truth->points, i % settings->clusters)[k];
    return truth;
}

/* With a row for each of the items. */
static Matrix *read_fit(const char *path, const Names *items) {
    GError *error = NULL;
    g_autoptr(Names) listed = NULL;
    g_autoptr(Matrix) table = item_matrix_read(path, NULL, &listed, &error);
    check(table, &error);
    g_autofree uint32_t *rows = items_match(items, listed, &error);
    check(rows, &error);
    Matrix *fit = matrix_new(names_count(items), table->cols);
    for (size_t i = 0; i < fit->rows; i++)
        memcpy(matrix_row(fit, i), matrix_row(table, rows[i]), fit->cols * sizeof(double));
    return fit;
}

/* What a lab would publish: `tercet fit` with no options, in the current folder. */
static void fit_by_command(const Simulation *simulation, char *tercet, CurvePoint *points, size_t count) {
    GError *error = NULL;
    g_autoptr(Judgments) judgments = simulation_run(simulation, points[count - 1].answers, &error);
    check(judgments, &error);
    g_autoptr(Exam) exam = exam_new(simulation);
    for (size_t i = 0; i < count; i++) {
        FILE *file = fopen("answers.csv", "w");
        check(file, &error);
        judgments->count = points[i].answers;
        judgments_write(file, judgments);
        check(!fclose(file), &error);
        char *command[] = {tercet, "fit", "answers.csv", "--threads", "1", "-o", "fit.csv", NULL};
        int status = 0;
        check(g_spawn_sync(NULL, command, NULL, G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                           NULL, NULL, NULL, &status, &error) &&
                  g_spawn_check_wait_status(status, &error),
              &error);
        g_autoptr(Matrix) fit = read_fit("fit.csv", judgments->items);
        points[i].mark = exam_mark(exam, fit);
    }
}

static double seconds_since(clock_t start) {
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

/* The search is timed whole: proposing, scoring and picking. */
static void time_sampler(const Simulation *simulation, size_t count) {
    GError *error = NULL;
    g_autoptr(Judgments) judgments = simulation_run(simulation, count, &error);
    check(judgments, &error);
    g_autofree Query *answers = g_new(Query, count);
    for (size_t i = 0; i < count; i++)
        answers[i] = (Query){judgments->rows[i].head, judgments->rows[i].winner, judgments->rows[i].loser};
    Rng rng = rng_stream(simulation->seed, 0);
    const Evidence evidence = {answers, count, .prior = RUNNING_MAP_PRIOR};
    g_autoptr(Belief) belief = belief_new(simulation->kind, simulation->truth->points, &evidence, &rng);
    g_autoptr(Adaptive) adaptive = adaptive_new(simulation->kind, 0, simulation->seed);
    const AdaptiveInput input = {judgments, .question = ANY_QUESTION};
    double search = INFINITY, step = INFINITY;
    for (size_t i = 0; i < TIMINGS; i++) {
        clock_t start = clock();
        pool_release(candidates_search(belief, &input, count, 0, &rng));
        search = fmin(search, seconds_since(start));
        start = clock();
        g_autoptr(Pool) pool = adaptive_step(adaptive, &input, &error);
        check(pool, &error);
        step = fmin(step, seconds_since(start));
    }
    printf("{\"candidates\": %zu, \"search\": %g, \"step\": %g}\n", CANDIDATES_PER_ITEM * belief->items,
           search, step);
}

static Settings read_settings(int *argc, char ***argv) {
    Settings settings = {.kind = "triplet", .people = "typical", .items = 90, .dims = 2};
    const GOptionEntry entries[] = {
        {"kind", .arg = G_OPTION_ARG_STRING, &settings.kind},
        {"items", .arg = G_OPTION_ARG_INT, &settings.items},
        {"dims", .arg = G_OPTION_ARG_INT, &settings.dims},
        {"clusters", .arg = G_OPTION_ARG_INT, &settings.clusters},
        {"truth", .arg = G_OPTION_ARG_FILENAME, &settings.truth},
        {"people", .arg = G_OPTION_ARG_STRING, &settings.people},
        {"acuity", .arg = G_OPTION_ARG_DOUBLE, &settings.acuity},
        {"guessers", .arg = G_OPTION_ARG_DOUBLE, &settings.guessers},
        {"adaptive", .arg = G_OPTION_ARG_NONE, &settings.adaptive},
        {"sampler-dims", .arg = G_OPTION_ARG_INT, &settings.sampler_dims},
        {"fit-dims", .arg = G_OPTION_ARG_INT, &settings.fit_dims},
        {"seed", .arg = G_OPTION_ARG_INT, &settings.seed},
        {"tercet", .arg = G_OPTION_ARG_FILENAME, &settings.tercet},
        {"time", .arg = G_OPTION_ARG_NONE, &settings.time},
        {0},
    };
    GError *error = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new("ANSWERS_PER_ITEM...");
    g_option_context_add_main_entries(context, entries, NULL);
    check(g_option_context_parse(context, argc, argv, &error) && *argc > 1, &error);
    return settings;
}

int main(int argc, char **argv) {
    const Settings settings = read_settings(&argc, &argv);
    g_autoptr(Truth) truth = make_truth(&settings);
    Simulation simulation = {.truth = truth,
                             .adaptive = settings.adaptive,
                             .sampler_dims = settings.sampler_dims,
                             .person = g_str_equal(settings.people, "crowd")         ? person_sample
                                       : g_str_equal(settings.people, "differences") ? person_by_differences
                                                                                     : person_typical,
                             .acuity = settings.acuity,
                             .guessers = settings.guessers,
                             .seed = settings.seed};
    while (simulation.kind < KIND_ODD_ONE_OUT && !g_str_equal(kind_names[simulation.kind], settings.kind))
        simulation.kind++;
    const size_t count = argc - 1;
    g_autofree CurvePoint *points = g_new0(CurvePoint, count);
    for (size_t i = 0; i < count; i++)
        points[i].answers = (size_t)(g_ascii_strtod(argv[1 + i], NULL) * (double)truth->points->rows);
    if (settings.time) {
        time_sampler(&simulation, points->answers);
        return 0;
    }
    GError *error = NULL;
    if (settings.tercet)
        fit_by_command(&simulation, settings.tercet, points, count);
    else
        check(simulation_curve(&simulation, settings.fit_dims, points, count, &error), &error);
    for (size_t i = 0; i < count; i++)
        printf("%s{\"accuracy\": %.6f, \"ceiling\": %.6f, \"correlation\": %.6f}", i ? ", " : "[",
               points[i].mark.accuracy, points[i].mark.ceiling, points[i].correlation);
    puts("]");
    return 0;
}
