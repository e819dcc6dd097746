#include "study/steering.h"

#include "sample/lead.h"
#include "study/plan.h"
#include "study/sampler.h"

#include <assert.h>
#include <sodium.h>

static_assert(TRIALS_AHEAD == LEAD_IN_HAND, "simulated studies must fix trials as early as real ones");

static Trial trial_of(Query query) {
    return (Trial){query.head, query.left, .right = query.right};
}

static BoardKey key_of(const Asked *asked) {
    return (BoardKey){cohort_number(asked->cohort), asked->task->id, asked->condition};
}

static bool was_given(const Asked *asked, const Trial *trial) {
    const TaskType *type = asked->task->type;
    const uint32_t sum = trial->head + trial->left + trial->right; /* rules most out quickly */
    for (const Trial *other = asked->given; other < asked->given + asked->given_count; other++)
        if (other->head + other->left + other->right == sum &&
            &asked->study->tasks[other->task] == asked->task &&
            type->question_number(other) == type->question_number(trial))
            return true;
    return false;
}

/* A pool can be from another version of the study than the participant's, so a draw is tested again. */
static bool is_barred(void *user, Query query) {
    const Asked *asked = user;
    const Trial trial = trial_of(query);
    return !task_shows(asked->task, &trial) || plan_role(asked->study, asked->task, &trial) != ROLE_TRAIN ||
           was_given(asked, &trial);
}

void steering_refresh(Board *board, const Study *study, Cohort cohort, int64_t task_id,
                      const Judgments *judgments, int question, const atomic_bool *stop) {
    const char *condition = judgments->questions[question].condition;
    Asked anybody = {study, study_task(study, task_id, condition), cohort, .condition = condition};
    if (!anybody.task || sampler_share(anybody.task->settings, SAMPLER_ADAPTIVE) == 0)
        return;
    g_autofree bool *withdrawn = g_new(bool, study->items->len);
    for (uint32_t item = 0; item < study->items->len; item++)
        withdrawn[item] = !g_hash_table_contains(anybody.task->shown, GUINT_TO_POINTER(item));
    board_refresh(board, key_of(&anybody), judgments, question, withdrawn, (QueryTest){is_barred, &anybody},
                  stop);
}

bool steering_draw(Board *board, const Asked *asked, size_t position, Rng *rng, Trial *trial) {
    Query recent[LEAD_RECENT], query;
    const size_t count = MIN(position, LEAD_RECENT);
    for (size_t i = 0; i < count; i++) {
        const Trial *before = &asked->given[position - 1 - i];
        recent[i] = (Query){before->head, before->left, before->right};
    }
    if (!board_draw(board, key_of(asked), rng, (QueryTest){is_barred, (void *)asked}, recent, count, &query))
        return false;
    trial->head = query.head;
    trial->left = query.left;
    trial->right = query.right;
    trial->sampler = SAMPLER_ADAPTIVE;
    return true;
}

/* The first open trial among those to be sent, or NULL. */
static const Trial *first_open(const Visit *visit) {
    const uint32_t next = visit->participant->progress.next_trial;
    for (uint32_t n = next; n < next + TRIALS_AHEAD; n++)
        if (n <= visit->participant->total && visit->window[n - visit->first].open && visit_pending(visit, n))
            return &visit->window[n - visit->first];
    return NULL;
}

/* The random questions of open trials are barred too, so those that stand are still a uniform draw. */
bool steering_settle(Board *board, Visit *visit, GError **error) {
    const Trial *due = first_open(visit);
    if (!due)
        return true;
    const Participant *participant = visit->participant;
    const size_t total = participant->total, next = participant->progress.next_trial - 1,
                 first = visit->first - 1;
    g_autofree Trial *plan = g_new(Trial, total);
    if (store_read_plan(visit->store, participant->id, 1, total, plan) != total)
        return tercet_fail(error, TERCET_ERROR_STORE, "the trials cannot be read from the database");
    Rng rng;
    randombytes_buf(&rng, sizeof rng);
    Asked asked = {
        visit->study, &visit->study->tasks[due->task], participant->cohort, participant->condition, plan,
        total};
    const size_t closed = lead_batch(board_answers(board, key_of(&asked)));
    for (size_t i = next; i < MIN(next + TRIALS_AHEAD + closed - 1, total); i++) {
        asked.task = &visit->study->tasks[plan[i].task];
        if (plan[i].open)
            steering_draw(board, &asked, i, &rng, &plan[i]);
        plan[i].open = false;
    }
    store_put_plan(visit->store, participant->id, plan, total);
    memcpy(visit->window, plan + first, MIN(G_N_ELEMENTS(visit->window), total - first) * sizeof *plan);
    return true;
}
