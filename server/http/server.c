#include "http/server.h"

#include "http/doors.h"
#include "http/memo.h"
#include "http/meter.h"
#include "http/router.h"
#include "store/accounts.h"
#include "store/erasure.h"
#include "store/folder.h"
#include "store/setup.h"
#include "study/apply.h"
#include "study/captcha.h"
#include "study/links.h"
#include "system/embedded.h"

#include <malloc.h>
#include <signal.h>
#include <unistd.h>

enum { DRAIN_US = 3 * G_USEC_PER_SEC, KEPT_BYTES = 1 << 20 };

struct Server {
    Service service;
    int claim;
    Doors *doors;
    char *public_url;
    json_t *description;
};

static Hex128 hash_assets(void) {
    g_autoptr(GString) hashes = g_string_new(NULL);
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        g_string_append(hashes, secret_hash(file->start, file->end - file->start).text);
    return secret_hash(hashes->str, hashes->len);
}

static bool apply_draft(Store *store, const Draft *draft, json_t *notes, GError **error) {
    g_autoptr(GError) refusal = NULL;
    const bool applied = study_apply(store, draft, &refusal);
    for (size_t i = 0; i < draft->notes->len; i++)
        json_array_append_new(notes, json_string(draft->notes->pdata[i]));
    if (applied)
        return true;
    if (!g_error_matches(refusal, TERCET_ERROR, TERCET_ERROR_CONFLICT)) {
        g_propagate_error(error, g_steal_pointer(&refusal));
        return false;
    }
    json_array_append_new(notes, json_sprintf("The change was refused, and the stored version is served. %s",
                                              refusal->message));
    return true;
}

/* All are read before any is applied, so a mistake in one changes nothing. */
static bool apply_files(Store *store, char **paths, json_t *notes, GError **error) {
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func((GDestroyNotify)draft_free);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **path = paths; path && *path; path++) {
        const char *file = *path, *zip = study_file_is_zip(path[1]) ? *++path : NULL;
        Draft *draft = draft_read(file, zip, store_folder(store), error);
        if (!draft)
            return false;
        g_ptr_array_add(drafts, draft);
        const char *name = json_text_at(draft->file->settings, "name");
        if (!g_hash_table_add(names, (void *)name))
            return tercet_fail(error, TERCET_ERROR_INPUT, "%s: another study is called \"%s\" too", file,
                               name);
    }
    for (size_t i = 0; i < drafts->len; i++)
        if (!apply_draft(store, drafts->pdata[i], notes, error))
            return false;
    return true;
}

static bool prepare_studies(Server *server, const ServerOptions *options, GError **error) {
    g_autoptr(Store) store = store_open(server->service.folder, STORE_CREATE, error);
    g_autoptr(json_t) notes = json_array();
    if (!store || !apply_files(store, options->study_files, notes, error))
        return false;
    g_autoptr(GError) unfinished = NULL;
    if (!store_scrub(store, &unfinished)) /* which is no reason not to serve */
        json_array_append_new(notes, json_string(unfinished->message));

    g_autoptr(json_t) studies = json_array();
    g_autoptr(GArray) rows = store_list_studies(store);
    for (size_t i = 0; i < rows->len; i++) {
        const Study *study =
            catalog_version(server->service.catalog, store, g_array_index(rows, StudyRow, i).version, error);
        if (!study)
            return false;
        if (!options->rehearses && store_study_state(store, study->id) != STUDY_DRAFT &&
            !captcha_check_secret(study->settings, error))
            return false;
        json_t *entry = json_pack("{s:s}", "name", study->name);
        json_object_update_new(entry, links_describe(study, server->public_url));
        json_array_append_new(studies, entry);
    }
    json_t *setup = store_has_administrator(store, 0) ? json_null()
                                                      : json_sprintf("%s/admin#setup=%s", server->public_url,
                                                                     server->service.setup_token.text);
    server->description =
        json_pack("{s:s, s:s+, s:o, s:O, s:O}", "url", doors_url(server->doors), "dashboard",
                  server->public_url, "/admin", "setup_link", setup, "studies", studies, "notes", notes);
    return store_check(store, error);
}

static bool read_public_url(Server *server, const char *given, GError **error) {
    g_autoptr(GRegex) form =
        g_regex_new("^(http(s?)://[^/?#\\s]+((?:/[\\w~-][\\w.~-]*)*))/*\\z", G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_str_is_ascii(given) || !g_regex_match(form, given, 0, &match))
        return tercet_fail(error, TERCET_ERROR_USAGE,
                           "--url must be like https://lab.example.org or https://example.org/lab");
    g_autofree char *secure = g_match_info_fetch(match, 2), *prefix = g_match_info_fetch(match, 3);
    server->public_url = g_match_info_fetch(match, 1);
    server->service.https = *secure;
    server->service.prefix = *prefix ? g_steal_pointer(&prefix) : NULL;
    return !server->service.prefix || router_check_prefix(server->service.prefix, error);
}

static bool open_doors(Server *server, const ServerOptions *options, GError **error) {
    if (!(server->doors = doors_open(options, error)))
        return false;
    server->service.https |= options->certificate != NULL;
    if (!server->public_url)
        server->public_url = g_strdup(doors_url(server->doors));
    return true;
}

static bool start_threads(Server *server, BackupPlan backups, GError **error) {
    static const struct {
        const char *name;
        StoreMode mode;
        size_t threads;
    } plans[LANE_COUNT] = {
        [LANE_WRITE] = {"writer", STORE_WRITE, 1},     [LANE_QUICK] = {"reader", STORE_READ, 2},
        [LANE_EXPORT] = {"exporter", STORE_READ, 2},   [LANE_REMOTE] = {"remote", STORE_READ, 4},
        [LANE_PASSWORD] = {"password", STORE_READ, 1}, [LANE_PICTURE] = {"picture", STORE_READ, 1},
    };
    Service *service = &server->service;
    for (size_t i = 0; i < LANE_COUNT; i++)
        if (!(service->lanes[i] =
                  lane_start(plans[i].name, service->folder, plans[i].mode, plans[i].threads, error)))
            return false;
    if (!(service->live = live_start(service->folder, service->catalog, service->lanes[LANE_WRITE], error)))
        return false;
    if (!(service->forecaster = forecaster_start(service->folder, service->catalog, service->live,
                                                 service->lanes[LANE_WRITE], error)))
        return false;
    service->memos = memos_new();
    if (!(service->monitor = monitor_start(service->folder, service->catalog, error)))
        return false;
    if (!(service->runner = runner_start(service->folder, error)))
        return false;
    if (backups.folder && !(service->backups = schedule_start(service->folder, backups, error)))
        return false;
    return doors_start(server->doors, service, error);
}

/* Tells commands that work on the same folder where to find this server. They can do without. */
static void announce(const Server *server) {
    g_autoptr(json_t) claim =
        json_pack("{s:s, s:s}", "url", server_url(server), "admin_token", server_admin_token(server));
    json_dumpfd(claim, server->claim, 0);
}

Server *server_start(const ServerOptions *options, GError **error) {
    /* A closed connection or a limit on file size must be an error, not the end of the process. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* With a command's thresholds, each thread would keep up to 64 MB for good after a large fit. */
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    const char *token = g_getenv("TERCET_ADMIN_TOKEN");
    g_autoptr(Server) server = g_new(Server, 1);
    *server = (Server){
        .service = {.folder = g_strdup(options->data),
                    .catalog = catalog_new(),
                    .local_token = secret_new(),
                    .given_token = token && *token ? g_strdup(token) : NULL,
                    .setup_token = secret_new(),
                    .assets_tag = hash_assets(),
                    .meter = meter_new(options->log_requests),
                    .wrong_passwords = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)},
        .claim = -1,
    };
    if (!(server->service.gate = gate_new(&options->limits, error)) ||
        (options->public_url && !read_public_url(server, options->public_url, error)) ||
        (server->claim = folder_claim_whole(options->data, error)) < 0 ||
        !open_doors(server, options, error) || !prepare_studies(server, options, error) ||
        !start_threads(server, options->backups, error))
        return NULL;
    announce(server);
    return g_steal_pointer(&server);
}

void server_stop(Server *server) {
    if (!server)
        return;
    Service *service = &server->service;
    doors_shut(server->doors);
    forecaster_halt(service->forecaster);
    live_halt(service->live);
    /* The writer goes last, since the others use it. Draining resumes every connection, as stopping requires.
     */
    for (size_t i = LANE_COUNT; i-- > 0;)
        lane_drain(service->lanes[i]);
    for (const int64_t until = g_get_monotonic_time() + DRAIN_US;
         service->requests && g_get_monotonic_time() < until;)
        g_usleep(1000);
    doors_free(server->doors);

    schedule_free(service->backups);
    gate_free(service->gate);
    g_free(service->meter);
    g_free(service->prefix);
    runner_free(service->runner);
    memos_free(service->memos);
    monitor_free(service->monitor);
    forecaster_free(service->forecaster);
    live_free(service->live);
    /* The writer closes last: only then does SQLite fold its log into the database, which is then one file.
     */
    for (size_t i = LANE_COUNT; i-- > 0;)
        lane_free(service->lanes[i]);
    catalog_free(service->catalog);
    g_hash_table_unref(service->wrong_passwords);
    g_free(service->given_token);
    g_free(service->folder);
    if (server->claim >= 0)
        close(server->claim);
    json_decref(server->description);
    g_free(server->public_url);
    g_free(server);
}

const char *server_url(const Server *server) {
    return doors_local_url(server->doors);
}

const char *server_admin_token(const Server *server) {
    return server->service.local_token.text;
}

json_t *server_describe(const Server *server) {
    return server->description;
}

bool server_find(const char *data, char **url, char **admin_token) {
    g_autofree char *text = folder_read_claim(data, SERVER_CLAIM);
    g_autoptr(json_t) claim = text ? json_loads(text, 0, NULL) : NULL;
    if (!claim)
        return false;
    *url = g_strdup(json_text_at(claim, "url"));
    *admin_token = g_strdup(json_text_at(claim, "admin_token"));
    return true;
}
