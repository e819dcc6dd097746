/* Measures fits against the truth of a simulated study. */
#include "sample/simulation.h"

#include <math.h>

enum { EXAM_QUESTIONS = 40000 };

typedef struct {
    Query query;
    float chances[3];
} ExamQuestion;

struct Exam {
    JudgmentKind kind;
    Matrix *truth;
    ExamQuestion questions[EXAM_QUESTIONS];
};

Exam *exam_new(const Simulation *simulation) {
    const Truth *truth = simulation->truth;
    const size_t items = truth->points->rows;
    Exam *exam = g_new(Exam, 1);
    exam->kind = simulation->kind;
    exam->truth = matrix_copy(exam->kind == KIND_PAIR ? &(Matrix){items, 1, truth->quality} : truth->points);
    Rng rng = rng_stream(simulation->seed, UINT64_MAX - 2);
    for (size_t i = 0; i < EXAM_QUESTIONS; i++) {
        const Person person = simulation_person(simulation, i);
        const Query query = query_random(exam->kind, items, &rng);
        double chances[3];
        person_chances(&person, exam->kind, query, chances);
        exam->questions[i] = (ExamQuestion){query, {(float)chances[0], (float)chances[1], (float)chances[2]}};
    }
    return exam;
}

void exam_free(Exam *exam) {
    if (exam)
        matrix_free(exam->truth);
    g_free(exam);
}

static double expected_accuracy(const Exam *exam, const Matrix *fit) {
    const size_t options = query_options(exam->kind);
    double sum = 0;
    for (size_t i = 0; i < EXAM_QUESTIONS; i++) {
        const Query query = exam->questions[i].query;
        double cost[3] = {0}; /* of choosing each option */
        if (exam->kind == KIND_PAIR) {
            cost[0] = fit->data[query.right] - fit->data[query.left];
        } else {
            cost[options == 3] = matrix_squared_distance(fit, query.head, query.left);
            cost[options != 3] = matrix_squared_distance(fit, query.head, query.right);
            cost[2] = options == 3 ? matrix_squared_distance(fit, query.left, query.right) : INFINITY;
        }
        const size_t best = options == 3 && cost[2] < MIN(cost[0], cost[1]) ? 2 : cost[1] < cost[0];
        sum += isnan(cost[0] + cost[1]) ? 1.0 / (double)options : exam->questions[i].chances[best];
    }
    return sum / EXAM_QUESTIONS;
}

ExamMark exam_mark(const Exam *exam, const Matrix *fit) {
    return (ExamMark){expected_accuracy(exam, fit), expected_accuracy(exam, exam->truth)};
}
