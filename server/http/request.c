#include "http/request.h"

#include <sys/stat.h>
#include <unistd.h>

const char *request_header(const Request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

const char *request_query(const Request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

uint64_t request_announced_size(const Request *request) {
    const char *length = request_header(request, "Content-Length");
    return length ? g_ascii_strtoull(length, NULL, 10) : 0;
}

const char *request_bearer(const Request *request) {
    static const char scheme[] = "Bearer ";
    const char *value = request_header(request, "Authorization");
    return value && g_ascii_strncasecmp(value, scheme, strlen(scheme)) == 0 ? value + strlen(scheme) : "";
}

const char *request_text(const Request *request, const char *name, GError **error) {
    const char *text = json_text_at(request->body, name);
    if (!text)
        tercet_fail(error, TERCET_ERROR_INPUT, "\"%s\" must be text", name);
    return text;
}

typedef struct {
    Actor actor;
    void (*write)(Store *store, void *user);
    void *user;
} Writing;

static void write_for_caller(Store *store, void *user) {
    const Writing *writing = user;
    store_act_for(store, writing->actor);
    writing->write(store, writing->user);
}

bool request_write(Request *request, void (*write)(Store *store, void *user), void *user, GError **error) {
    Writing writing = {request->caller.actor, write, user};
    if (request->route->lane != LANE_WRITE)
        return lane_call(request->service->lanes[LANE_WRITE], write_for_caller, &writing, error);
    write_for_caller(request->store, &writing);
    return true;
}

const Study *request_study(const Request *request, GError **error) {
    return request->study
               ? request->study
               : catalog_find(request->service->catalog, request->store, request->captures[0], error);
}

void request_detail(Request *request, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_free(request->detail);
    request->detail = g_strdup_vprintf(format, args);
    va_end(args);
}

static GQuark forbidden(void) {
    return g_quark_from_static_string("tercet-forbidden");
}

bool request_forbid(GError **error, const char *message) {
    g_set_error_literal(error, forbidden(), 0, message);
    return false;
}

bool reply_response(Request *request, unsigned status, const char *type, struct MHD_Response *response) {
    if (!response)
        g_error("out of memory");
    if (request->response)
        MHD_destroy_response(request->response);
    request->status = status;
    request->response = response;
    reply_header(request, "Content-Type", type);
    reply_header(request, "X-Content-Type-Options", "nosniff");
    return true;
}

static bool reply_text(Request *request, unsigned status, const char *type, char *text, size_t size) {
    reply_response(request, status, type,
                   MHD_create_response_from_buffer_with_free_callback(size, text, g_free));
    reply_header(request, "Cache-Control", "no-store");
    return true;
}

static bool reply_value(Request *request, unsigned status, json_t *body) {
    char *text = json_dumps(body, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(body);
    if (!text)
        return reply_problem(request, MHD_HTTP_INTERNAL_SERVER_ERROR,
                             "the reply could not be written as JSON");
    return reply_text(request, status, "application/json", text, strlen(text));
}

bool reply_json(Request *request, json_t *body) {
    return reply_value(request, MHD_HTTP_OK, body);
}

bool reply_generated(Request *request, unsigned status, const char *type, GString *body) {
    const size_t size = body->len;
    /* Thousands of replies can be waiting for one commit, so none keeps its spare room. */
    return reply_text(request, status, type, g_realloc(g_string_free(body, false), size + 1), size);
}

bool reply_file(Request *request, const char *type, int descriptor) {
    struct stat info;
    if (fstat(descriptor, &info) == 0)
        return reply_response(request, MHD_HTTP_OK, type,
                              MHD_create_response_from_fd64(info.st_size, descriptor));
    close(descriptor);
    return reply_problem(request, MHD_HTTP_SERVICE_UNAVAILABLE, "the file cannot be read");
}

bool reply_redirect(Request *request, const char *address) {
    reply_response(request, MHD_HTTP_FOUND, "text/plain",
                   MHD_create_response_from_buffer(0, "", MHD_RESPMEM_PERSISTENT));
    reply_header(request, "Location", address);
    return true;
}

bool reply_problem(Request *request, unsigned status, const char *message) {
    g_autofree char *valid = g_utf8_make_valid(message, -1); /* it may quote the request */
    reply_value(request, status, json_pack("{s:s}", "error", valid));
    if (status == MHD_HTTP_UNAUTHORIZED)
        reply_header(request, "WWW-Authenticate",
                     request->route->salmon ? "Basic realm=\"Tercet\"" : "Bearer");
    return true;
}

bool reply_error(Request *request, const GError *error) {
    static const unsigned statuses[] = {
        [TERCET_ERROR_INPUT] = 400,    [TERCET_ERROR_USAGE] = 400,   [TERCET_ERROR_NOT_FOUND] = 404,
        [TERCET_ERROR_CONFLICT] = 409, [TERCET_ERROR_DENIED] = 401,  [TERCET_ERROR_BUSY] = 429,
        [TERCET_ERROR_STORE] = 503,    [TERCET_ERROR_NUMERIC] = 422, [TERCET_ERROR_CANCELLED] = 503,
    };
    return reply_problem(request,
                         error->domain == TERCET_ERROR  ? statuses[error->code]
                         : error->domain == forbidden() ? 403
                                                        : 500,
                         error->message);
}

void reply_header(Request *request, const char *name, const char *value) {
    MHD_add_response_header(request->response, name, value);
}
