#include "compare/answers.h"

#include "embed/accuracy.h"

#include <math.h>

#define AHEAD 24 /* answers, by which the matrix is fetched before it is needed */
#define THREADED_QUESTIONS 50000

static int by_question(const void *a, const void *b, void *kind) {
    const Query x = triplet_question(*(JudgmentKind *)kind, ((const Answer *)a)->row),
                y = triplet_question(*(JudgmentKind *)kind, ((const Answer *)b)->row);
    return memcmp(&x, &y, sizeof x);
}

Answers *answers_collect(const Judgments *judgments, RowFilter filter, const uint32_t *row_of) {
    g_autoptr(Triplets) triplets = triplets_collect(judgments, filter);
    Answers *set = g_new(Answers, 1);
    *set = (Answers){.answers = g_new0(Answer, triplets->count + AHEAD),
                     .ends = g_new(size_t, triplets->count + 1),
                     .sizes = g_new0(double, triplets->count + 1),
                     .odd_one_out = triplets->kind == KIND_ODD_ONE_OUT};
    const uint32_t *item_of = triplets->item_of;
    size_t count = 0;
    for (size_t i = 0; i < triplets->count; i++) {
        const Triplet points = triplets->rows[i];
        const Triplet row = {row_of[item_of[points.head]], row_of[item_of[points.winner]],
                             row_of[item_of[points.loser]]};
        if (row.head == NAMES_NONE || row.winner == NAMES_NONE || row.loser == NAMES_NONE) {
            set->unplaced += (size_t)triplets->weights[i];
            continue;
        }
        const bool swap = set->odd_one_out && row.head > row.winner;
        set->answers[count++] =
            (Answer){swap ? (Triplet){row.winner, row.head, row.loser} : row, triplets->weights[i]};
    }
    if (set->odd_one_out) /* a triplet already lies next to its mirror image */
        qsort_r(set->answers, count, sizeof *set->answers, by_question, &triplets->kind);
    for (size_t i = 0; i < count; i++) {
        set->sizes[set->questions] += set->answers[i].weight;
        set->total += (size_t)set->answers[i].weight;
        if (i + 1 == count || by_question(&set->answers[i], &set->answers[i + 1], &triplets->kind))
            set->ends[set->questions++] = i + 1;
    }
    return set;
}

void answers_free(Answers *answers) {
    if (!answers)
        return;
    g_free(answers->answers);
    g_free(answers->ends);
    g_free(answers->sizes);
    g_free(answers);
}

double *answers_hits(const Answers *answers, const Matrix *dissimilarities) {
    double *hits = g_new(double, answers->questions + 1);
    double size = 0; /* a dissimilarity near 0 may be what is left of larger numbers, as with 1 - cosine */
    for (size_t j = 0; j < dissimilarities->cols; j++)
        size = MAX(size, fabs(dissimilarities->data[j]));
#pragma omp parallel for if (answers->questions >= THREADED_QUESTIONS)
    for (size_t question = 0; question < answers->questions; question++) {
        double sum = 0;
        for (size_t i = question ? answers->ends[question - 1] : 0; i < answers->ends[question]; i++) {
            const Triplet row = answers->answers[i].row, later = answers->answers[i + AHEAD].row;
            __builtin_prefetch(matrix_row(dissimilarities, later.head) + later.winner);
            __builtin_prefetch(matrix_row(dissimilarities, later.head) + later.loser);
            const double *from_head = matrix_row(dissimilarities, row.head);
            const double third =
                answers->odd_one_out ? matrix_row(dissimilarities, row.winner)[row.loser] : INFINITY;
            sum += answers->answers[i].weight *
                   accuracy_hit(from_head[row.winner], from_head[row.loser], third, size);
        }
        hits[question] = sum;
    }
    return hits;
}
