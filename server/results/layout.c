#include "results/layout.h"

#include "study/targets.h"

typedef struct {
    Layout *layout;
    Narrowing narrowing;
    const TaskLabel *task, *other_task;
    char *condition, *other_condition;
} Walk;

static bool takes(const Walk *walk, const Answer *answer, const TaskLabel *task) {
    const bool repeats_item = answer->head == answer->left || answer->head == answer->right;
    const bool plain_check = answer->role == ROLE_CHECK && task->type->kind == KIND_TRIPLET && repeats_item;
    return answer_judges(answer) && (answer->role < ROLE_CHECK || plain_check) &&
           (walk->layout->kinds & 1U << task->type->kind) &&
           narrowing_takes(walk->narrowing, task->name, answer->condition);
}

static void survey_row(const Answer *answer, G_GNUC_UNUSED const Person *person, const TaskLabel *task,
                       void *user) {
    Walk *walk = user;
    if (!takes(walk, answer, task))
        return;
    if (walk->layout->rows++ == 0) {
        walk->task = task;
        walk->condition = g_strdup(answer->condition);
        walk->layout->kind = task->type->kind;
    }
    if (!walk->layout->first_answer_at)
        walk->layout->first_answer_at = answer->answered_at;
    if (task != walk->task)
        walk->other_task = task;
    if (!walk->other_condition && !g_str_equal(answer->condition, walk->condition))
        walk->other_condition = g_strdup(answer->condition);
}

static void put_row(const Answer *answer, const Person *person, const TaskLabel *task, void *user) {
    const Walk *walk = user;
    if (!takes(walk, answer, task))
        return;
    const bool swap = !answer->sides_known && answer->left > answer->right;
    const LayoutRow row = {answer, person, answer_judgment(task->type, answer),
                           swap ? answer->right : answer->left, swap ? answer->left : answer->right};
    walk->layout->put(walk->layout, &row);
    walk->layout->written++;
}

GArray *layout_order(const Study *study) {
    GArray *order = g_array_copy(study->targets);
    if (study->task_count == 0)
        targets_sort(order, study);
    return order;
}

bool layout_write(Layout *layout, const Export *export, FILE *file, GError **error) {
    g_autoptr(Ledger) ledger = export_ledger(export, error);
    Walk walk = {layout, .narrowing = export->narrowing};
    const bool read = ledger && ledger_read(ledger, export->store, 0, survey_row, &walk, error);
    g_autofree char *condition = walk.condition, *other_condition = walk.other_condition;
    if (!read)
        return false;
    if (walk.other_task)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "%s's layout holds one task; choose one, such as \"%s\" or \"%s\"", layout->tool,
                           walk.task->name, walk.other_task->name);
    if (other_condition)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "%s's layout holds one condition; choose one, such as \"%s\" or \"%s\"",
                           layout->tool, condition, other_condition);
    layout->csv = (CsvWriter){.file = file};
    layout->study = ledger->study;
    layout->people = ledger->people->len;
    g_autoptr(GArray) order = layout_order(ledger->study);
    g_autofree uint32_t *index = targets_invert((uint32_t *)order->data, order->len);
    layout->index = index;
    layout->start(layout);
    return ledger_read(ledger, export->store, 0, put_row, &walk, error);
}

TimeText layout_time(int64_t ms, char separator) {
    TimeText time = time_text(ms);
    if (*time.text) {
        *strchr(time.text, 'T') = separator;
        g_strlcpy(strchr(time.text, 'Z'), "000", sizeof "000");
    }
    return time;
}
