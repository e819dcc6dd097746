/* With the routes that report it: /healthz and /metrics. */
#include "http/meter.h"

#include "http/routes.h"
#include "store/folder.h"
#include "system/log.h"

#include <unistd.h>

enum { STATUSES = 600, LEAST_FREE_BYTES = 1 << 20 };
static const int64_t bounds_ms[] = {1, 5, 25, 100, 500, 2500, 10000};
enum { BOUNDS = G_N_ELEMENTS(bounds_ms) };

struct Meter {
    bool log_requests;
    int64_t started_at;
    _Atomic int64_t by_status[STATUSES], by_duration[BOUNDS + 1], total_us;
    _Atomic int64_t failures_quiet;
};

Meter *meter_new(bool log_requests) {
    Meter *meter = g_new0(Meter, 1);
    meter->log_requests = log_requests;
    meter->started_at = store_now();
    return meter;
}

void meter_count(Meter *meter, const Request *request) {
    if (!request->status) /* the client left before it had sent all of it */
        return;
    const int64_t us = g_get_monotonic_time() - request->began_at;
    size_t bin = 0;
    while (bin < BOUNDS && us > 1000 * bounds_ms[bin])
        bin++;
    meter->by_duration[bin]++;
    meter->total_us += us;
    meter->by_status[request->status]++;
    if (!meter->log_requests && request->status < MHD_HTTP_INTERNAL_SERVER_ERROR)
        return;
    /* The table's words, since the address that was asked for can hold ids and secrets. */
    const Route *route = request->route;
    g_autofree char *line = g_strdup_printf("%s %s %u %.1f ms", route ? route->method : "-",
                                            route ? route->path : "-", request->status, (double)us / 1000);
    if (meter->log_requests)
        log_line("%s", line);
    else
        log_seldom(&meter->failures_quiet, line);
}

/* On a nearly full disk a small write can succeed while answers fail, so that alone is no proof. */
static bool check_storage(const Service *service, GError **error) {
    if (lane_failed_lately(service->lanes[LANE_WRITE]))
        return tercet_fail(error, TERCET_ERROR_STORE,
                           "a write to the database has just failed; see the server's log");
    return folder_free_bytes(service->folder) >= LEAST_FREE_BYTES ||
           tercet_fail(error, TERCET_ERROR_STORE, "the data folder's disk is full");
}

bool health_get(Request *request, GError **error) {
    if (!check_storage(request->service, error))
        return false;
    store_touch(request->store);
    return reply_json(request, json_pack("{s:b}", "ok", true));
}

static void put_family(GString *text, const char *name, const char *type, const char *help) {
    g_string_append_printf(text, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void put_gauge(GString *text, const char *name, const char *help, int64_t value) {
    put_family(text, name, "gauge", help);
    g_string_append_printf(text, "%s %ld\n", name, value);
}

static void put_requests(GString *text, const Meter *meter) {
    put_family(text, "tercet_requests_total", "counter", "Replies, by HTTP status.");
    for (int status = 0; status < STATUSES; status++)
        if (meter->by_status[status] || status == MHD_HTTP_TOO_MANY_REQUESTS ||
            status == MHD_HTTP_SERVICE_UNAVAILABLE) /* an alert must see these rise from 0 */
            g_string_append_printf(text, "tercet_requests_total{code=\"%d\"} %ld\n", status,
                                   (int64_t)meter->by_status[status]);
    put_family(text, "tercet_request_seconds", "histogram",
               "From a request's headers to the end of its reply.");
    int64_t count = 0;
    for (size_t bin = 0; bin < BOUNDS; bin++) {
        count += meter->by_duration[bin];
        g_string_append_printf(text, "tercet_request_seconds_bucket{le=\"%g\"} %ld\n",
                               (double)bounds_ms[bin] / 1000, count);
    }
    count += meter->by_duration[BOUNDS];
    g_string_append_printf(text,
                           "tercet_request_seconds_bucket{le=\"+Inf\"} %ld\n"
                           "tercet_request_seconds_sum %.6f\n"
                           "tercet_request_seconds_count %ld\n",
                           count, (double)meter->total_us / G_USEC_PER_SEC, count);
}

/* A study's name needs no escaping. */
static bool put_studies(GString *text, const Request *request, GError **error) {
    g_autoptr(GString) people = g_string_new(NULL);
    put_family(text, "tercet_answers", "gauge", "Stored answers of real participants.");
    put_family(people, "tercet_participants", "gauge", "Real participants.");
    g_autoptr(GArray) rows = store_list_studies(request->store);
    for (size_t i = 0; i < rows->len; i++) {
        const StudyRow *row = &g_array_index(rows, StudyRow, i);
        if (store_membership(request->store, row->id, request->caller.actor.account) == MEMBER_NONE)
            continue;
        const Study *study = catalog_version(request->service->catalog, request->store, row->version, error);
        if (!study)
            return false;
        const Headcount count = store_headcount(request->store, (Cohort){row->id, POOL_REAL});
        g_string_append_printf(text, "tercet_answers{study=\"%s\"} %zu\n", study->name, count.answers);
        g_string_append_printf(people, "tercet_participants{study=\"%s\"} %zu\n", study->name,
                               count.participants);
    }
    g_string_append(text, people->str);
    return true;
}

static int64_t resident_bytes(void) {
    g_autofree char *pages = NULL;
    const char *second =
        g_file_get_contents("/proc/self/statm", &pages, NULL, NULL) ? strchr(pages, ' ') : NULL;
    return second ? g_ascii_strtoll(second, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
}

bool metrics_get(Request *request, GError **error) {
    const Service *service = request->service;
    g_autoptr(GString) text = g_string_new(NULL);
    if (!put_studies(text, request, error))
        return false;
    put_requests(text, service->meter);
    put_gauge(text, "tercet_storage_ok", "0 if the disk is full or a write has just failed.",
              check_storage(service, NULL));
    put_gauge(text, "tercet_disk_free_bytes", "On the data folder's disk.",
              folder_free_bytes(service->folder));
    put_gauge(text, "tercet_connections", "Open now.", gate_connections(service->gate));
    put_gauge(text, "tercet_connections_limit", "The most that are served at once.",
              gate_limits(service->gate)->connections);
    if (service->backups)
        put_gauge(text, "tercet_last_backup_timestamp_seconds", "Of the newest scheduled backup, or 0.",
                  schedule_last_backup(service->backups));
    put_gauge(text, "process_resident_memory_bytes", "Memory in use.", resident_bytes());
    put_gauge(text, "process_start_time_seconds", "When the server started.",
              service->meter->started_at / 1000);
    return reply_generated(request, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8",
                           g_steal_pointer(&text));
}
