#include "worker/schedule.h"

#include "store/folder.h"
#include "system/log.h"
#include "worker/worker.h"

#include <unistd.h>

#define PREFIX "tercet-"
enum { NICENESS = 19, REST_MS = 200, RETRY_SECONDS = 600, TIME_LENGTH = sizeof "20270102T030405Z" - 1 };

struct Schedule {
    char *data, *folder;
    double seconds, due;
    int kept;
    _Atomic int64_t last;
    Worker worker;
};

/* It tells one data folder's backups from another's, so that neither removes the other's. */
static char *ending_for(const char *data) {
    return g_strdup_printf("-%.8s.zip", folder_tag(data).text);
}

/* 0 if the name has no time in it. */
static int64_t time_of(const char *name) {
    g_autofree char *text =
        g_str_has_prefix(name, PREFIX) ? g_strndup(name + strlen(PREFIX), TIME_LENGTH) : NULL;
    g_autoptr(GDateTime) time = text ? g_date_time_new_from_iso8601(text, NULL) : NULL;
    return time ? g_date_time_to_unix(time) : 0;
}

static int newest_first(const void *a, const void *b) {
    return strcmp(*(char *const *)b, *(char *const *)a);
}

static GPtrArray *list_backups(const char *data, const char *folder) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *ending = ending_for(data);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        /* One from the future, made under a wrong clock, would put off all others and outlast them. */
        if (g_str_has_suffix(name, ending) && time_of(name) &&
            time_of(name) <= g_get_real_time() / G_USEC_PER_SEC)
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, newest_first);
    return names;
}

json_t *schedule_back_up(const char *data, const char *folder, int kept, const atomic_bool *stop,
                         GError **error) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *start = g_date_time_format(now, PREFIX "%Y%m%dT%H%M%SZ"), *ending = ending_for(data),
                    *name = g_strconcat(start, ending, NULL), *path = g_build_filename(folder, name, NULL);
    json_t *description = backup_write(data, path, stop, error);
    g_autoptr(GPtrArray) names = list_backups(data, folder);
    for (size_t i = kept; description && kept && i < names->len; i++) {
        g_autofree char *old = g_build_filename(folder, names->pdata[i], NULL);
        unlink(old);
    }
    return description;
}

static void follow(void *user) {
    Schedule *schedule = user;
    const int64_t now = g_get_real_time() / G_USEC_PER_SEC;
    if ((double)now < schedule->due)
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) made =
        schedule_back_up(schedule->data, schedule->folder, schedule->kept, &schedule->worker.stop, &error);
    schedule->due = (double)now + (made ? schedule->seconds : MIN(schedule->seconds, RETRY_SECONDS));
    if (made) {
        schedule->last = now;
        log_line("backed up %lld answers to %s", json_integer_at(made, "answers"),
                 json_text_at(made, "file"));
    } else if (!schedule->worker.stop) {
        log_line("the backup failed: %s", error->message);
    }
}

Schedule *schedule_start(const char *data, BackupPlan plan, GError **error) {
    const int probe = folder_make(plan.folder, error) ? folder_open_scratch(plan.folder, error) : -1;
    if (probe < 0)
        return NULL;
    close(probe);
    g_autoptr(GPtrArray) names = list_backups(data, plan.folder);
    Schedule *schedule = g_new(Schedule, 1);
    const int64_t last = names->len ? time_of(names->pdata[0]) : 0;
    *schedule = (Schedule){g_strdup(data),
                           g_strdup(plan.folder),
                           plan.hours * 3600,
                           (double)last + plan.hours * 3600,
                           plan.kept,
                           last,
                           {"backup", NICENESS, REST_MS, follow, .user = schedule}};
    if (!worker_start(&schedule->worker, NULL, error))
        g_clear_pointer(&schedule, schedule_free);
    return schedule;
}

void schedule_free(Schedule *schedule) {
    if (!schedule)
        return;
    worker_stop(&schedule->worker);
    g_free(schedule->data);
    g_free(schedule->folder);
    g_free(schedule);
}

int64_t schedule_last_backup(const Schedule *schedule) {
    return schedule->last;
}
