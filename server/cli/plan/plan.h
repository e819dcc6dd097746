/* The parts of `tercet plan`. */
#pragma once
#include "cli/cli.h"
#include "sample/prospect.h"
#include "study/task.h"

/* What each participant does, and what that costs. */
typedef struct {
    const TaskType *type;
    char *task;               /* NULL without a study */
    size_t trials;            /* ordinary ones, of the planned task */
    size_t extra[LIST_COUNT]; /* its validation, practice and check trials */
    double other_trials;      /* what a mean visit has more than those; other conditions may have fewer */
    size_t conditions;
    bool adaptive;          /* the study's task mostly is */
    double stop_at;         /* or 0 */
    double exclusions, fee; /* as shares */
    double minutes, pay;    /* the pay may be NaN */
} Terms;

/* Of the planned task, in all roles. */
size_t terms_task_length(const Terms *terms);

/* study.c. Each takes the task of that name, or else the first with judgments, and sets the counts of
 * trials, and the guess's items and dimensions (0 if the study leaves them open). */
G_GNUC_WARN_UNUSED_RESULT bool plan_read_file(const char *path, const char *task, Terms *terms, Guess *guess,
                                              GError **error);
G_GNUC_WARN_UNUSED_RESULT bool plan_read_stored(const char *folder, const char *study, const char *task,
                                                Terms *terms, Guess *guess, GError **error);

typedef struct {
    Guess guess;
    Terms terms;
    double target;
    Prospect prospects[2]; /* of random and of adaptive sampling */
} Plan;

static inline void plan_clear(Plan *plan) {
    g_free(plan->terms.task);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

/* report.c */
json_t *plan_describe(const Plan *plan);
void plan_say(const Cli *cli, const Plan *plan, const json_t *description);
void plan_write_curves(FILE *file, const json_t *description);
