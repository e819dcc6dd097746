#include "http/router.h"

#include "http/access.h"
#include "http/meter.h"
#include "http/routes.h"
#include "store/changes.h"

#include <poll.h>

/* A body that is refused is still read and dropped up to this size, so that the client gets to see why. */
enum { MAX_DROPPED_BYTES = 8 << 20 };
/* An upload is held in memory only until this much can be written. */
enum { PIECE_BYTES = 1 << 20 };
/* Bodies are read before their sender is known. Once all together hold this much, only small ones are. */
enum { MAX_HELD_BYTES = 64 << 20, SMALL_BYTES = 8 << 10 };
/* Parsed JSON can take a hundred times the room of its text. So a body over this size waits for its lane as
 * text, and is a tree only while its handler runs. */
enum { EARLY_PARSE_BYTES = 512 };

/* Fills `captures` unless it is NULL. */
static bool path_matches(const char *pattern, const char *path, char **captures) {
    while (*pattern) {
        if (*pattern != '*') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        const bool rest = pattern[1] == '*';
        pattern += 1 + rest;
        const size_t length = rest ? strlen(path) : strcspn(path, "/");
        if (length == 0)
            return false;
        if (captures)
            *captures++ = g_strndup(path, length);
        path += length;
    }
    return *path == '\0';
}

static enum MHD_Result append_parameter(void *address, G_GNUC_UNUSED enum MHD_ValueKind kind, const char *key,
                                        const char *value) {
    GString *text = address;
    g_string_append_uri_escaped(g_string_append_c(text, strchr(text->str, '?') ? '&' : '?'), key, NULL,
                                false);
    g_string_append_uri_escaped(g_string_append_c(text, '='), value ? value : "", NULL, false);
    return MHD_YES;
}

/* People and mail programs add a slash to links. The pages' relative addresses would break under it. */
static void drop_final_slash(Request *request, const char *path) {
    g_autofree char *last = g_path_get_basename(path);
    g_autoptr(GString) address = g_string_append_uri_escaped(g_string_new("../"), last, NULL, false);
    MHD_get_connection_values(request->connection, MHD_GET_ARGUMENT_KIND, append_parameter, address);
    reply_redirect(request, address->str);
}

/* Some proxies remove the prefix and some do not. */
static const char *without_prefix(const char *path, const char *prefix) {
    const char *rest = prefix && g_str_has_prefix(path, prefix) ? path + strlen(prefix) : path;
    return *rest == '/' || *rest == '\0' ? rest : path;
}

bool router_check_prefix(const char *prefix, GError **error) {
    const size_t length = 1 + strcspn(prefix + 1, "/");
    for (const Route *route = routes; route->method; route++)
        if (strncmp(route->path, prefix, length) == 0 && strchr("/", route->path[length]))
            return tercet_fail(error, TERCET_ERROR_USAGE,
                               "Tercet has addresses of its own under %.*s; choose another prefix",
                               (int)length, prefix);
    return true;
}

static void find_route(Request *request, const char *method, const char *whole_path) {
    const char *prefix = request->service->prefix, *path = without_prefix(whole_path, prefix);
    if (prefix && !*path) {
        g_autofree char *dashboard = g_strconcat(prefix, "/admin", NULL);
        reply_redirect(request, dashboard);
        return;
    }
    const char *wanted = g_str_equal(method, "HEAD") ? "GET" : method;
    for (const Route *route = routes; route->method; route++)
        if (g_str_equal(route->method, wanted) && path_matches(route->path, path, NULL)) {
            request->route = route;
            path_matches(route->path, path, request->captures);
            return;
        }
    if (g_str_equal(wanted, "GET") && g_str_has_suffix(path, "/")) {
        drop_final_slash(request, path);
        return;
    }
    g_autoptr(GString) allowed = g_string_new(NULL);
    for (const Route *route = routes; route->method; route++)
        if (path_matches(route->path, path, NULL))
            g_string_append_printf(allowed, "%s%s", allowed->len ? ", " : "", route->method);
    if (allowed->len == 0) {
        reply_problem(request, MHD_HTTP_NOT_FOUND, "there is nothing at this address; check the link");
        return;
    }
    g_autofree char *message = g_strconcat("this address takes only ", allowed->str, NULL);
    reply_problem(request, MHD_HTTP_METHOD_NOT_ALLOWED, message);
    reply_header(request, "Allow", allowed->str);
}

static void refuse_large_body(Request *request) {
    g_autofree char *message =
        g_strdup_printf("the body is over the limit of %zu bytes", request->route->max_body);
    reply_problem(request, MHD_HTTP_CONTENT_TOO_LARGE, message);
}

static bool parse_body(Request *request, GError **error) {
    json_error_t problem;
    const GString *upload = request->upload;
    request->body =
        upload ? json_loadb(upload->str, upload->len, JSON_REJECT_DUPLICATES, &problem) : json_object();
    if (!request->body)
        return tercet_fail(error, TERCET_ERROR_INPUT, "the body is not JSON: %s", problem.text);
    return json_is_object(request->body) ||
           tercet_fail(error, TERCET_ERROR_INPUT, "the body must be a JSON object");
}

static bool has_json(const Request *request) {
    return request->route->max_body && !request->route->upload;
}

static void write_change(Store *store, void *user) {
    const Request *request = user;
    store_log(store, request->study ? request->study->id : 0, request->route->change, request->detail);
}

static void log_change(Request *request) {
    const Route *route = request->route;
    /* The change has been made, so its reply stands whatever becomes of this. The lane reports a failure. */
    if (route->change && *route->change && request->stage == STAGE_WHOLE &&
        request->status < MHD_HTTP_BAD_REQUEST)
        (void)!request_write(request, write_change, request, NULL);
}

static void run_handler(Job *job, Store *store) {
    Request *request = (Request *)job;
    request->store = store;
    g_autoptr(GError) error = NULL;
    const bool parses = has_json(request) && !request->body;
    if (!access_require(request, request->route->access, &error) ||
        (parses && !parse_body(request, &error)) || !request->route->handler(request, &error))
        reply_error(request, error);
    else
        log_change(request);
    if (parses)
        json_decref(g_steal_pointer(&request->body));
}

static void resume(Job *job, const GError *failure) {
    Request *request = (Request *)job;
    if (failure)
        reply_error(request, failure);
    Bell *bell = request->service->bell; /* the request may be gone as soon as it is resumed */
    MHD_resume_connection(request->connection);
    bell_ring(bell);
}

static bool is_upload(const Request *request) {
    return request->route && request->route->upload;
}

/* The lane owns the request until it resumes the connection. */
static void hand_to_lane(Request *request) {
    MHD_suspend_connection(request->connection); /* first, since the lane may resume it at once */
    lane_submit(request->service->lanes[request->route->lane], &request->job);
}

/* True if the request has gone to a lane. */
static bool dispatch(Request *request) {
    request->stage = STAGE_WHOLE;
    g_autoptr(GError) error = NULL;
    if (has_json(request) && request->received <= EARLY_PARSE_BYTES && !parse_body(request, &error)) {
        reply_error(request, error);
    } else if (request->route->lane == LANE_NONE) {
        run_handler(&request->job, NULL);
    } else {
        hand_to_lane(request);
        return true;
    }
    return false;
}

static void hold(Request *request, size_t size) {
    if (request->received > SMALL_BYTES && request->service->held_bytes + size > MAX_HELD_BYTES) {
        reply_problem(request, MHD_HTTP_SERVICE_UNAVAILABLE,
                      "too many large requests are under way; try again");
        return;
    }
    request->held += size;
    request->service->held_bytes += size;
}

static void release(Request *request) {
    request->service->held_bytes -= request->held;
    request->held = 0;
    if (request->upload)
        g_string_free(g_steal_pointer(&request->upload), true);
}

static enum MHD_Result receive(Request *request, const char *upload, size_t size) {
    request->received += size;
    if (!request->response && request->received > request->route->max_body)
        refuse_large_body(request);
    if (!request->response && !is_upload(request))
        hold(request, size);
    if (request->response) {
        release(request);
        return request->received <= MAX_DROPPED_BYTES || request->spool ? MHD_YES : MHD_NO;
    }
    if (!request->upload)
        request->upload = g_string_sized_new(size);
    g_string_append_len(request->upload, upload, (gssize)size);
    if (is_upload(request) && request->upload->len >= PIECE_BYTES)
        hand_to_lane(request);
    return MHD_YES;
}

/* A reply that names no policy cannot be framed, and runs nothing if it is opened. */
static void add_default_policy(Request *request) {
    const Route *route = request->route;
    if ((route && route->access == ACCESS_PARTICIPANT) ||
        MHD_get_response_header(request->response, "Content-Security-Policy"))
        return;
    /* A script that runs as a worker obeys its own policy. */
    const bool ours = route && route->handler == asset_get;
    reply_header(request, "Content-Security-Policy",
                 ours ? "default-src 'self'; frame-ancestors 'none'"
                      : "default-src 'none'; frame-ancestors 'none'");
}

static enum MHD_Result send_reply(Request *request) {
    add_default_policy(request);
    return MHD_queue_response(request->connection, request->status, request->response);
}

/* Once the headers have been judged: reads on, unless a large body has been refused. */
static enum MHD_Result admit(Request *request) {
    request->stage = STAGE_RECEIVING;
    return request->response && request_announced_size(request) > MAX_DROPPED_BYTES ? send_reply(request)
                                                                                    : MHD_YES;
}

static enum MHD_Result begin(Request *request, const char *method, const char *path) {
    request->service->requests++;
    request->began_at = g_get_monotonic_time();
    if (gate_is_surplus(request->connection)) {
        reply_problem(request, MHD_HTTP_SERVICE_UNAVAILABLE,
                      "the server has too many connections; try again");
        reply_header(request, "Connection", "close");
        return admit(request);
    }
    find_route(request, method, path);
    if (request->route && request_announced_size(request) > request->route->max_body) {
        refuse_large_body(request);
    } else if (is_upload(request) && request_header(request, "Transfer-Encoding")) {
        /* libmicrohttpd goes on delivering chunks to a connection that is suspended. */
        reply_problem(request, MHD_HTTP_LENGTH_REQUIRED, "an upload needs a Content-Length");
    } else if (is_upload(request)) {
        request->stage = STAGE_ADMITTING;
        hand_to_lane(request);
        return MHD_YES;
    }
    return admit(request);
}

/* libmicrohttpd misses a hang-up that comes together with part of a body, and would hold that part until the
 * connection timed out. Shutting the socket announces it again, and loses nothing that has arrived. */
static void repeat_hang_up(const Request *request) {
    const int socket =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    if (poll(&(struct pollfd){.fd = socket, POLLRDHUP}, 1, 0) > 0)
        shutdown(socket, SHUT_RD);
}

enum MHD_Result router_handle(void *service, struct MHD_Connection *connection, const char *path,
                              const char *method, G_GNUC_UNUSED const char *version, const char *upload,
                              size_t *upload_size, void **state) {
    Request *request = *state;
    if (!request) {
        *state = request = g_new(Request, 1);
        *request = (Request){{.run = run_handler, .done = resume}, service, .connection = connection};
        return begin(request, method, path);
    }
    if (request->stage == STAGE_ADMITTING) /* the call for the headers is made again on resuming */
        return admit(request);
    const size_t size = *upload_size;
    *upload_size = 0;
    if (size && request->received + size != request_announced_size(request))
        repeat_hang_up(request);
    if (size)
        return receive(request, upload, size);
    if (request->response)
        return send_reply(request);
    return dispatch(request) ? MHD_YES : send_reply(request);
}

void router_finish(G_GNUC_UNUSED void *service, G_GNUC_UNUSED struct MHD_Connection *connection, void **state,
                   G_GNUC_UNUSED enum MHD_RequestTerminationCode reason) {
    Request *request = g_steal_pointer(state);
    if (!request)
        return;
    meter_count(request->service->meter, request);
    release(request);
    request->service->requests--;
    if (request->response)
        MHD_destroy_response(request->response);
    output_free(request->spool);
    json_decref(request->body);
    g_free(request->detail);
    for (size_t i = 0; i < G_N_ELEMENTS(request->captures); i++)
        g_free(request->captures[i]);
    g_free(request);
}
