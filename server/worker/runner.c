#include "worker/runner.h"

#include "store/folder.h"
#include "store/unused_media.h"
#include "system/thread.h"
#include "worker/child.h"
#include "worker/run.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WAITING = 20, MAX_KEPT = 20, INPUT_SECONDS = 24 * 3600, WATCH_US = 5000 };

/* A thread that runs the analyses, or all the other jobs, in their order. */
typedef struct {
    Runner *runner;
    bool of_analyses;
    pthread_t thread;
} Queue;

struct Runner {
    char *folder, *inbox, *analyses, *data;
    Queue queues[2];
    pthread_mutex_t lock;
    pthread_cond_t wake;
    GPtrArray *runs; /* oldest first */
    bool stopping;
};

/* Returns how many are in those states, analyses that have ended aside. `oldest` may be NULL. */
static size_t count_runs(const Runner *runner, State first, State last, Run **oldest) {
    size_t count = 0;
    for (size_t i = 0; i < runner->runs->len; i++) {
        Run *run = runner->runs->pdata[i];
        if (run->state >= first && run->state <= last && !(run->about && run->state >= DONE) &&
            count++ == 0 && oldest)
            *oldest = run;
    }
    return count;
}

static void cancel(Run *run) {
    run->unwanted = true;
    if (run->state == RUNNING)
        kill(-run->child, SIGKILL);
}

/* Ends it if the disk runs short. It is left to be reaped under the lock, so that cancel never meets an id
 * that has gone to another process. */
static siginfo_t watch(const char *folder, pid_t child, GError **shortage) {
    for (;; g_usleep(WATCH_US)) {
        siginfo_t end = {0};
        if (waitid(P_PID, child, &end, WEXITED | WNOWAIT | WNOHANG) != 0 || end.si_pid)
            return end;
        if (!*shortage && !folder_check_room(folder, 0, shortage))
            kill(-child, SIGKILL);
    }
}

/* Called with the lock, which it lets go of meanwhile. */
static State execute(Runner *runner, Run *run) {
    g_autoptr(GError) error = NULL;
    if ((run->child = child_start(run->folder, run->words, run->maker, &error)) < 0) {
        run->failure = g_strdup(error->message);
        return FAILED;
    }
    run->state = RUNNING;
    pthread_mutex_unlock(&runner->lock);
    const siginfo_t end = watch(runner->folder, run->child, &error);
    pthread_mutex_lock(&runner->lock);
    kill(-run->child, SIGKILL); /* any children of its own */
    waitpid(run->child, NULL, 0);
    if (end.si_code == CLD_EXITED)
        return end.si_status == 0 ? DONE : FAILED;
    if (run->unwanted)
        return CANCELLED;
    run->failure =
        error ? g_strdup(error->message)
              : g_strdup_printf("the job was stopped (%s), probably for lack of memory; run `tercet %s` on "
                                "the command line, where it has no limit",
                                g_strsignal(end.si_status), run->words[0]);
    return FAILED;
}

static Run *next_run(const Queue *queue) {
    for (size_t i = 0; i < queue->runner->runs->len; i++) {
        Run *run = queue->runner->runs->pdata[i];
        if (run->state == QUEUED && (run->about != NULL) == queue->of_analyses)
            return run;
    }
    return NULL;
}

static void *work(void *queue) {
    Runner *runner = ((Queue *)queue)->runner;
    pthread_mutex_lock(&runner->lock);
    while (!runner->stopping) {
        Run *run = next_run(queue);
        if (!run) {
            pthread_cond_wait(&runner->wake, &runner->lock);
            continue;
        }
        const time_t began = time(NULL);
        run->state = run->unwanted ? CANCELLED : execute(runner, run);
        const bool may_leave_files = !run->about && run->state != DONE;
        if (runner->stopping && run->state == CANCELLED)
            run_mark_interrupted(run);
        run_discard_unfinished(run);
        run_save(run);
        for (char **input = run->inputs; input && *input; input++) {
            g_autofree char *path = g_build_filename(run->folder, *input, NULL);
            unlink(path);
        }
        if (count_runs(runner, DONE, CANCELLED, &run) > MAX_KEPT)
            g_ptr_array_remove(runner->runs, run);
        if (may_leave_files) {
            pthread_mutex_unlock(&runner->lock);
            media_remove_unused(runner->data, began);
            pthread_mutex_lock(&runner->lock);
        }
    }
    pthread_mutex_unlock(&runner->lock);
    return NULL;
}

static int by_time(const void *a, const void *b) {
    return g_strcmp0(json_text_at((*(Run *const *)a)->about, "asked_at"),
                     json_text_at((*(Run *const *)b)->about, "asked_at"));
}

static void load_analyses(Runner *runner) {
    g_autoptr(GDir) listing = g_dir_open(runner->analyses, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *folder = g_build_filename(runner->analyses, name, NULL);
        Run *run = run_load(folder);
        if (!run)
            continue;
        run_discard_unfinished(run);
        g_ptr_array_add(runner->runs, run);
    }
    g_ptr_array_sort(runner->runs, by_time);
}

Runner *runner_start(const char *data, GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(data, NULL);
    g_autofree char *folder = g_build_filename(absolute, "tercet-jobs", NULL);
    g_autofree char *inbox = g_build_filename(folder, "inputs", NULL);
    folder_remove(folder);
    if (!folder_make(inbox, error))
        return NULL;
    Runner *runner = g_new(Runner, 1);
    *runner = (Runner){g_steal_pointer(&folder),
                       g_steal_pointer(&inbox),
                       g_build_filename(absolute, RUNNER_ANALYSES, NULL),
                       g_strdup(absolute),
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .wake = PTHREAD_COND_INITIALIZER,
                       .runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free)};
    load_analyses(runner);
    for (size_t i = 0; i < G_N_ELEMENTS(runner->queues); i++) {
        runner->queues[i] = (Queue){runner, .of_analyses = i == 0};
        if (!thread_start(&runner->queues[i].thread, "jobs", work, &runner->queues[i], NULL))
            g_error("cannot start a thread");
    }
    return runner;
}

void runner_free(Runner *runner) {
    if (!runner)
        return;
    pthread_mutex_lock(&runner->lock);
    runner->stopping = true;
    for (size_t i = 0; i < runner->runs->len; i++)
        cancel(runner->runs->pdata[i]);
    pthread_cond_broadcast(&runner->wake);
    pthread_mutex_unlock(&runner->lock);
    for (size_t i = 0; i < G_N_ELEMENTS(runner->queues); i++)
        pthread_join(runner->queues[i].thread, NULL);
    g_ptr_array_unref(runner->runs);
    folder_remove(runner->folder);
    g_free(runner->inbox);
    g_free(runner->analyses);
    g_free(runner->data);
    g_free(runner->folder);
    g_free(runner);
}

static char *input_path(const Runner *runner, int64_t maker, const char *input) {
    return g_strdup_printf("%s/%ld-%s", runner->inbox, maker, input);
}

char *runner_new_input(const Runner *runner, int64_t maker, Hex128 *input) {
    g_autoptr(GDir) inbox = g_dir_open(runner->inbox, 0, NULL);
    for (const char *name; inbox && (name = g_dir_read_name(inbox));) {
        g_autofree char *path = g_build_filename(runner->inbox, name, NULL);
        struct stat info;
        if (stat(path, &info) == 0 && info.st_mtime < time(NULL) - INPUT_SECONDS)
            unlink(path);
    }
    *input = secret_new();
    return input_path(runner, maker, input->text);
}

bool runner_no_such_job(GError **error) {
    return tercet_fail(error, TERCET_ERROR_NOT_FOUND,
                       "there is no such job; a restart forgets all but analyses");
}

static Run *find(const Runner *runner, const char *id, GError **error) {
    for (size_t i = 0; i < runner->runs->len; i++) {
        Run *run = runner->runs->pdata[i];
        if (g_str_equal(run->id.text, id))
            return run;
    }
    runner_no_such_job(error);
    return NULL;
}

static bool take_input(const Runner *runner, const Run *run, const char *input, const char *name,
                       GError **error) {
    g_autofree char *from = input_path(runner, run->maker, input),
                    *to = g_build_filename(run->folder, name, NULL);
    return (g_regex_match_simple("^[0-9a-f]{32}$", input, 0, 0) && rename(from, to) == 0) ||
           tercet_fail(error, TERCET_ERROR_NOT_FOUND, "there is no upload \"%s\"; each can be used once",
                       input);
}

static bool take_file(const Runner *runner, const Run *run, const char *name, const char *source,
                      GError **error) {
    if (!run_takes_name(name) || !source)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "\"%s\" must be a plain file name, with an upload or JOB/FILE", name);
    g_auto(GStrv) parts = g_strsplit(source, "/", 2);
    if (g_strv_length(parts) < 2)
        return take_input(runner, run, source, name, error);
    const Run *earlier = find(runner, parts[0], NULL);
    g_autofree char *from = earlier && g_strcmp0(earlier->study, run->study) == 0
                                ? run_file(earlier, parts[1])
                                : NULL,
                    *to = g_build_filename(run->folder, name, NULL);
    return (from && link(from, to) == 0) ||
           tercet_fail(error, TERCET_ERROR_NOT_FOUND, "no finished analysis of this study has the file %s",
                       source);
}

static bool take_inputs(const Runner *runner, const Run *run, json_t *files, GError **error) {
    for (char **input = run->inputs; input && *input; input++)
        if (!take_input(runner, run, *input, *input, error))
            return false;
    const char *name;
    const json_t *source;
    json_object_foreach(files, name, source) {
        if (!take_file(runner, run, name, json_string_value(source), error))
            return false;
    }
    return true;
}

bool runner_submit(Runner *runner, const Order *order, Hex128 *id, GError **error) {
    *id = secret_new();
    Run *run = g_new(Run, 1);
    *run = (Run){*id,
                 g_build_filename(order->about ? runner->analyses : runner->folder, id->text, NULL),
                 g_strdupv((char **)order->words),
                 g_strdupv((char **)order->inputs),
                 g_strdup(order->product),
                 .about = json_incref(order->about),
                 .maker = order->maker,
                 .study = g_strdup(order->study)};
    pthread_mutex_lock(&runner->lock);
    const bool ok = (count_runs(runner, QUEUED, QUEUED, NULL) < MAX_WAITING ||
                     tercet_fail(error, TERCET_ERROR_BUSY, "%d jobs are waiting; try later", MAX_WAITING)) &&
                    folder_check_room(runner->folder, 0, error) && folder_make(run->folder, error) &&
                    take_inputs(runner, run, order->files, error);
    if (ok) {
        run_save(run);
        g_ptr_array_add(runner->runs, run);
    } else {
        folder_remove(run->folder);
        run_free(run);
    }
    pthread_cond_broadcast(&runner->wake);
    pthread_mutex_unlock(&runner->lock);
    return ok;
}

json_t *runner_describe(Runner *runner, const char *id, GError **error) {
    pthread_mutex_lock(&runner->lock);
    const Run *run = find(runner, id, error);
    json_t *description = run ? run_describe(run) : NULL;
    pthread_mutex_unlock(&runner->lock);
    return description;
}

bool runner_origin(Runner *runner, const char *id, JobOrigin *origin, GError **error) {
    pthread_mutex_lock(&runner->lock);
    const Run *run = find(runner, id, error);
    if (run)
        *origin = (JobOrigin){run->about ? 0 : run->maker, g_strdup(run->study)};
    pthread_mutex_unlock(&runner->lock);
    return run;
}

json_t *runner_list(Runner *runner, const char *study) {
    json_t *list = json_array();
    pthread_mutex_lock(&runner->lock);
    for (size_t i = runner->runs->len; i-- > 0;) {
        const Run *run = runner->runs->pdata[i];
        if (g_strcmp0(json_text_at(run->about, "study"), study) == 0)
            json_array_append_new(list, run_summarise(run));
    }
    pthread_mutex_unlock(&runner->lock);
    return list;
}

json_t *runner_cancel(Runner *runner, const char *id, GError **error) {
    pthread_mutex_lock(&runner->lock);
    Run *run = find(runner, id, error);
    if (run)
        cancel(run);
    json_t *description = run ? run_describe(run) : NULL;
    pthread_mutex_unlock(&runner->lock);
    return description;
}

bool runner_remove(Runner *runner, const char *id, GError **error) {
    pthread_mutex_lock(&runner->lock);
    Run *run = find(runner, id, error);
    const bool ok = run && (run->state >= DONE ||
                            tercet_fail(error, TERCET_ERROR_CONFLICT, "it has not ended; cancel it first"));
    if (ok) {
        folder_remove(run->folder);
        g_ptr_array_remove(runner->runs, run);
    }
    pthread_mutex_unlock(&runner->lock);
    return ok;
}

size_t runner_purge(Runner *runner, const char *study, bool (*doomed)(const json_t *about)) {
    size_t count = 0;
    for (bool dying = true; dying; g_usleep(1000)) {
        dying = false;
        pthread_mutex_lock(&runner->lock);
        for (size_t i = runner->runs->len; i-- > 0;) {
            Run *run = runner->runs->pdata[i];
            if (g_strcmp0(run->study, study) != 0 || !doomed(run->about))
                continue;
            cancel(run);
            dying |= run->state == RUNNING;
            if (run->state != RUNNING) {
                folder_remove(run->folder);
                g_ptr_array_remove_index(runner->runs, i);
                count++;
            }
        }
        pthread_mutex_unlock(&runner->lock);
    }
    return count;
}

char *runner_product(Runner *runner, const char *id, const char *name, GError **error) {
    pthread_mutex_lock(&runner->lock);
    const Run *run = find(runner, id, error);
    char *path = NULL;
    if (run && name)
        path = run_file(run, name);
    else if (run && run->state == DONE && run->product)
        path = g_build_filename(run->folder, run->product, NULL);
    if (run && !path)
        tercet_fail(error, TERCET_ERROR_NOT_FOUND, "that job has made no such file");
    pthread_mutex_unlock(&runner->lock);
    return path;
}
