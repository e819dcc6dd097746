/* Takes a number of items, and a file of doubles that holds an n x n dissimilarity matrix, an n x 2
 * embedding, five n x 3 sets of components and triplets. Prints as JSON, for each analysis, its best CPU time
 * in seconds and one number from its result. */
#include "base/json.h"
#include "compare/answers.h"
#include "compare/components.h"
#include "compare/distances.h"
#include "compare/explain.h"
#include "stats/estimate.h"
#include "stats/procrustes.h"

#include <time.h>

enum { PERMUTATIONS = 99, NEIGHBOURS = 10, PARTS = 5 };
#define SECONDS 0.3

typedef struct {
    Matrix model, embedding, *human, *parts[PARTS];
    Answers *answers;
} Inputs;

static double reduce(const Inputs *in, Reduction reduction) {
    g_auto(Components) found = {0};
    return components_find(&in->model, reduction, 3, &found, NULL) ? found.values[2] : NAN;
}

static double components(const Inputs *in) {
    return reduce(in, REDUCE_SINGULAR);
}

static double scaling(const Inputs *in) {
    return reduce(in, REDUCE_CHORD_SCALING);
}

static Explanation *explain(const Inputs *in) {
    g_autoptr(Matrix) design = design_with_products(in->parts[0], 3);
    return explanation_new(design, &in->embedding);
}

static double r2(const Inputs *in) {
    g_autoptr(Explanation) e = explain(in);
    return e->r2 + procrustes_r2(e->held_out, e->targets);
}

static double r2_permutations(const Inputs *in) {
    g_autoptr(Explanation) e = explain(in);
    return explanation_permutation_p(e, PERMUTATIONS, 1);
}

static double nested(const Inputs *in) {
    const Matrix *const *parts = (const Matrix *const *)in->parts;
    g_autoptr(Matrix) all = design_additive(parts, PARTS, in->model.rows),
                      rest = design_additive(parts + 1, PARTS - 1, in->model.rows);
    double sum = 0;
    for (size_t k = 0; k < 2; k++) {
        g_autoptr(LeastSquares) full = explanation_of_dimension(all, &in->embedding, k, NULL),
                                base = explanation_of_dimension(rest, &in->embedding, k, NULL);
        NestedTest test;
        sum += least_squares_nested(base, full, &test, NULL) ? test.f + full->t[1] : NAN;
    }
    return sum;
}

static double accuracy(const Inputs *in) {
    g_autofree double *hits = answers_hits(in->answers, &in->model);
    const Estimate e = estimate_ratio(hits, NULL, in->answers->sizes, in->answers->questions);
    return e.value + e.half_width;
}

static double correlation(const Inputs *in) {
    return distances_correlation(in->human, &in->model);
}

static double mantel(const Inputs *in) {
    return distances_permutation_p(in->human, &in->model, PERMUTATIONS, 1);
}

static double neighbours(const Inputs *in) {
    const Overlap overlap = distances_neighbour_overlap(in->human, &in->model, NEIGHBOURS);
    return overlap.a_in_b + overlap.b_in_a;
}

static Answers *answers_of(const double *values, size_t count, size_t n) {
    g_autoptr(Judgments) judgments = judgments_new();
    g_autofree uint32_t *rows = g_new(uint32_t, n);
    for (size_t i = 0; i < n; i++) {
        g_autofree char *name = g_strdup_printf("%05zu", i);
        rows[i] = names_add(judgments->items, name);
    }
    for (size_t i = 0; i < count; i += 3)
        judgments_append(judgments,
                         &(Judgment){.head = values[i], .winner = values[i + 1], .loser = values[i + 2]});
    return answers_collect(judgments, (RowFilter){ANY_QUESTION, ROLE_BIT(ROLE_TRAIN)}, rows);
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#define ANALYSIS(name)                                                                                       \
    { #name, name }

int main(int argc, char **argv) {
    g_autofree double *values = NULL;
    size_t bytes;
    if (argc != 3 || !g_file_get_contents(argv[2], (char **)&values, &bytes, NULL))
        return 2;
    const size_t n = strtoul(argv[1], NULL, 10), before_answers = n * (n + 2 + 3 * PARTS);
    Inputs in = {.model = {n, n, values}, .embedding = {n, 2, values + n * n}};
    for (size_t part = 0; part < PARTS; part++)
        in.parts[part] = matrix_copy(&(Matrix){n, 3, values + n * (n + 2 + 3 * part)});
    in.human = distances_between(&in.embedding);
    in.answers = answers_of(values + before_answers, bytes / sizeof *values - before_answers, n);
    const struct {
        const char *name;
        double (*run)(const Inputs *);
    } analyses[] = {ANALYSIS(components),      ANALYSIS(scaling), ANALYSIS(r2),
                    ANALYSIS(r2_permutations), ANALYSIS(nested),  ANALYSIS(accuracy),
                    ANALYSIS(correlation),     ANALYSIS(mantel),  ANALYSIS(neighbours)};
    g_autoptr(json_t) result = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(analyses); i++) {
        double best = INFINITY, value = NAN;
        for (const double end = cpu_seconds() + SECONDS; cpu_seconds() < end;) {
            const double start = cpu_seconds();
            value = analyses[i].run(&in);
            best = fmin(best, cpu_seconds() - start);
        }
        json_object_set_new(result, analyses[i].name, json_pack("[fo]", best, json_measure(value)));
    }
    return json_dumpf(result, stdout, 0) != 0;
}
