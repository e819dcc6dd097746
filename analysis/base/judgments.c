#include "base/judgments.h"

#include "base/huge_pages.h"

const char *const kind_names[] = {"triplet", "pair", "odd_one_out"};
const char *const role_names[ROLE_COUNT] = {"train", "test", "validation", "check", "practice"};
const char *const sampler_names[SAMPLER_COUNT] = {"random", "fixed", "adaptive", "client", "balanced"};

Judgments *judgments_new(void) {
    Judgments *judgments = g_new(Judgments, 1);
    *judgments = (Judgments){.items = names_new(), .participants = names_new()};
    return judgments;
}

void judgments_free(Judgments *judgments) {
    if (!judgments)
        return;
    for (size_t i = 0; i < judgments->question_count; i++) {
        g_free(judgments->questions[i].task);
        g_free(judgments->questions[i].condition);
    }
    g_free(judgments->questions);
    names_free(judgments->items);
    names_free(judgments->participants);
    g_free(judgments->rows);
    g_free(judgments);
}

void judgments_grow(Judgments *judgments) {
    judgments->capacity = MAX(1024, 2 * judgments->capacity);
    judgments->rows = g_renew(Judgment, judgments->rows, judgments->capacity);
    on_huge_pages(judgments->rows, judgments->capacity * sizeof(Judgment));
}

void judgments_append(Judgments *judgments, const Judgment *row) {
    *judgments_extend(judgments) = *row;
}

int judgments_question(Judgments *judgments, JudgmentKind kind, const char *task, const char *condition) {
    for (size_t i = 0; i < judgments->question_count; i++) {
        const Question *known = &judgments->questions[i];
        if (known->kind == kind && g_str_equal(known->task, task) && g_str_equal(known->condition, condition))
            return (int)i;
    }
    if (judgments->question_count > UINT16_MAX)
        return -1;
    judgments->questions = g_renew(Question, judgments->questions, judgments->question_count + 1);
    judgments->questions[judgments->question_count] = (Question){kind, g_strdup(task), g_strdup(condition)};
    return (int)judgments->question_count++;
}

size_t judgments_count(const Judgments *judgments, RowFilter filter) {
    size_t count = 0;
    for (size_t i = 0; i < judgments->count; i++)
        count += filter_takes(filter, &judgments->rows[i]);
    return count;
}

size_t judgments_exclude_adaptive(Judgments *judgments, RowFilter filter) {
    size_t adaptive = 0;
    for (const Judgment *row = judgments->rows; row < judgments->rows + judgments->count; row++)
        adaptive += filter_takes(filter, row) && row->sampler == SAMPLER_ADAPTIVE;
    if (adaptive == 0 || adaptive == judgments_count(judgments, filter))
        return 0;
    for (Judgment *row = judgments->rows; row < judgments->rows + judgments->count; row++)
        row->excluded |= filter_takes(filter, row) && row->sampler == SAMPLER_ADAPTIVE;
    return adaptive;
}
