/* The queue of jobs. Each is a `tercet` command, run as a child process (child.h) in a folder of its own.
 * Analyses run one at a time, and beside them so do the other jobs. An analysis stays in DATA/tercet-analyses
 * until it is removed. Of the others, which are in DATA/tercet-jobs, the newest that have ended are kept
 * until the server stops. Thread-safe. */
#pragma once
#include "base/error.h"
#include "base/json.h"
#include "system/secret.h"

#define RUNNER_RESULT "result.json" /* where an analysis leaves its JSON */
#define RUNNER_ANALYSES "tercet-analyses"

typedef struct Runner Runner;

/* Removes what an earlier server left, but for its analyses. Those that it did not finish have failed. */
Runner *runner_start(const char *data, GError **error);
/* Cancels every job, and removes the files of all but analyses. Accepts NULL. */
void runner_free(Runner *runner);

/* Where to write a file that a later job of the same maker can take by the name `input`. If none has in a
 * day, it is removed. Free the path with g_free. */
char *runner_new_input(const Runner *runner, int64_t maker, Hex128 *input);

typedef struct {
    char *const *words;  /* the command and its arguments; ends with NULL */
    char *const *inputs; /* moved into its folder until it ends; ends with NULL, or is NULL */
    const char *product; /* the file that it leaves there for download, or NULL */
    json_t *about;       /* an analysis has this: an object with its `study`, which joins its description */
    json_t
        *files; /* that it gets and keeps: name -> an input, or "JOB/FILE" of an earlier analysis; or NULL */
    int64_t maker;     /* an account, or 0 */
    const char *study; /* the name of the one whose members may see the job, or NULL */
} Order;

G_GNUC_WARN_UNUSED_RESULT bool runner_submit(Runner *runner, const Order *order, Hex128 *id, GError **error);

/* {id, command, state, result, log, error, file}. The state is queued, running, done, failed or cancelled;
 * `log` is the end of its standard error so far; `result` is its standard output, once done, if that is JSON.
 * An analysis also has its `text` and the names of its `files`. */
json_t *runner_describe(Runner *runner, const char *id, GError **error);

typedef struct {
    int64_t maker; /* 0 for an analysis, which is its study's alone */
    char *study;   /* or NULL; free it with g_free */
} JobOrigin;

G_GNUC_WARN_UNUSED_RESULT bool runner_origin(Runner *runner, const char *id, JobOrigin *origin,
                                             GError **error);
/* Sets the error that an unknown id gets, and returns false. */
bool runner_no_such_job(GError **error);

/* The `about`, id and state of a study's analyses, newest first. */
json_t *runner_list(Runner *runner, const char *study);

/* Does nothing to a job that has ended. Returns its description. */
json_t *runner_cancel(Runner *runner, const char *id, GError **error);
/* Removes a job that has ended, with its files. */
G_GNUC_WARN_UNUSED_RESULT bool runner_remove(Runner *runner, const char *id, GError **error);

/* Cancels and removes each job of the study for which `doomed` holds, and returns how many. That is given the
 * job's `about`, which may be NULL. */
size_t runner_purge(Runner *runner, const char *study, bool (*doomed)(const json_t *about));

/* The path of a file of an analysis that is done; or if `name` is NULL, of a job's product. Free it with
 * g_free. */
char *runner_product(Runner *runner, const char *id, const char *name, GError **error);
