#include "http/server.h"

#include "http/certificate.h"
#include "http/listener.h"
#include "http/memo.h"
#include "http/meter.h"
#include "http/router.h"
#include "store/accounts.h"
#include "store/embedded.h"
#include "store/erasure.h"
#include "store/folder.h"
#include "store/setup.h"
#include "study/apply.h"
#include "study/captcha.h"
#include "study/links.h"

#include <signal.h>
#include <unistd.h>

#define TLS_PRIORITIES "NORMAL:-VERS-TLS1.1:-VERS-TLS1.0"

enum {
    /* Bounds a request's address and headers. All of it stays in memory for as long as the connection does.
     */
    CONNECTION_BYTES = 12 << 10,
    DRAIN_US = 3 * G_USEC_PER_SEC,
};

typedef struct {
    int listener; /* -1 if it is not in use */
    char *url;
    Certificate *certificate; /* or NULL */
    Gate *gate;
    struct MHD_Daemon *daemon;
} Door;

/* With HTTPS there is a second door, on loopback, for commands: the certificate is not for that address. */
enum { DOOR_MAIN, DOOR_LOCAL, DOOR_COUNT };

struct Server {
    Service service;
    int claim;
    Door doors[DOOR_COUNT];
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

static bool prepare_studies(Server *server, char **paths, GError **error) {
    g_autoptr(Store) store = store_open(server->service.folder, STORE_CREATE, error);
    g_autoptr(json_t) notes = json_array();
    if (!store || !apply_files(store, paths, notes, error))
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
        if (store_study_state(store, study->id) != STUDY_DRAFT &&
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
        json_pack("{s:s, s:s+, s:o, s:O, s:O}", "url", server->doors[DOOR_MAIN].url, "dashboard",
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
    Door *door = &server->doors[DOOR_MAIN], *local = &server->doors[DOOR_LOCAL];
    const bool https = options->certificate;
    if (https && (!(door->certificate = certificate_open(options->certificate, options->key, error)) ||
                  (local->listener = listener_open("127.0.0.1", 0, false, &local->url, error)) < 0))
        return false;
    door->listener =
        listener_open(options->host ? options->host : "127.0.0.1", options->port, https, &door->url, error);
    server->service.https |= https;
    if (!server->public_url)
        server->public_url = g_strdup(door->url);
    return door->listener >= 0;
}

static void notice_connection(void *user, struct MHD_Connection *connection, void **context,
                              enum MHD_ConnectionNotificationCode event) {
    const Door *door = user;
    if (door->certificate && event == MHD_CONNECTION_NOTIFY_STARTED)
        certificate_offer(door->certificate, connection);
    gate_notify(door->gate, connection, context, event);
}

static bool start_daemon(Door *door, Service *service, GError **error) {
    const Certificate *certificate = door->certificate;
    door->gate = service->gate;
    const Limits *limits = gate_limits(service->gate);
    const struct MHD_OptionItem tls[] = {
        {certificate ? MHD_OPTION_HTTPS_MEM_KEY : MHD_OPTION_END, 0,
         certificate ? certificate_key_text(certificate) : NULL},
        {MHD_OPTION_HTTPS_MEM_CERT, 0, certificate ? certificate_chain_text(certificate) : NULL},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, TLS_PRIORITIES},
        {MHD_OPTION_END, 0, NULL},
    };
    /* Poll, since libmicrohttpd 0.9.75's epoll mode stalls once 128 connections are ready together. Its own
     * limit is never reached, since it would then leave new connections waiting. */
    door->daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_TURBO |
            (certificate ? MHD_USE_TLS : 0),
        0, gate_accept, service->gate, router_handle, service, MHD_OPTION_LISTEN_SOCKET, door->listener,
        MHD_OPTION_NOTIFY_COMPLETED, router_finish, service, MHD_OPTION_NOTIFY_CONNECTION, notice_connection,
        door, MHD_OPTION_CONNECTION_LIMIT, (unsigned)limits->connections + 2 * GATE_SURPLUS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)limits->idle_seconds, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
        (size_t)CONNECTION_BYTES, MHD_OPTION_ARRAY, tls, MHD_OPTION_END);
    if (door->daemon)
        return true;
    door->listener = -1; /* libmicrohttpd has closed it */
    return tercet_fail(error, TERCET_ERROR_STORE, "the HTTP server could not start");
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
    for (Door *door = server->doors; door < server->doors + DOOR_COUNT; door++)
        if (door->listener >= 0 && !start_daemon(door, service, error))
            return false;
    return true;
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
        .doors = {{.listener = -1}, {.listener = -1}},
    };
    if (!(server->service.gate = gate_new(&options->limits, error)) ||
        (options->public_url && !read_public_url(server, options->public_url, error)) ||
        (server->claim = folder_claim_whole(options->data, error)) < 0 ||
        !open_doors(server, options, error) || !prepare_studies(server, options->study_files, error) ||
        !start_threads(server, options->backups, error))
        return NULL;
    announce(server);
    return g_steal_pointer(&server);
}

static void close_door(Door *door) {
    if (door->daemon)
        MHD_stop_daemon(door->daemon);
    if (door->listener >= 0)
        close(door->listener);
    g_free(door->url);
    certificate_free(door->certificate);
}

void server_stop(Server *server) {
    if (!server)
        return;
    Service *service = &server->service;
    for (size_t i = 0; i < DOOR_COUNT; i++)
        if (server->doors[i].daemon)
            MHD_quiesce_daemon(server->doors[i].daemon);
    forecaster_halt(service->forecaster);
    live_halt(service->live);
    /* The writer goes last, since the others use it. Draining resumes every connection, as stopping requires.
     */
    for (size_t i = LANE_COUNT; i-- > 0;)
        lane_drain(service->lanes[i]);
    for (const int64_t until = g_get_monotonic_time() + DRAIN_US;
         service->requests && g_get_monotonic_time() < until;)
        g_usleep(1000);
    for (size_t i = 0; i < DOOR_COUNT; i++)
        close_door(&server->doors[i]);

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
    return server->doors[server->doors[DOOR_LOCAL].url ? DOOR_LOCAL : DOOR_MAIN].url;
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
