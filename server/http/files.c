/* Pages, their scripts and styles, and items' files. */
#include "http/routes.h"
#include "media/stimuli.h"
#include "store/folder.h"
#include "study/captcha.h"
#include "study/page.h"
#include "system/embedded.h"

#include <sys/stat.h>
#include <unistd.h>

#define HTML "text/html; charset=utf-8"
/* It ends with the default sources, so that more can be added. */
#define PAGE_POLICY                                                                                          \
    "img-src 'self' data: blob:; media-src 'self' blob:; object-src 'none'; base-uri 'none'; "               \
    "default-src 'self'"

static const char *extension_of(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : "";
}

static const char *asset_type(const char *path) {
    static const char *const types[][2] = {
        {"js", "text/javascript; charset=utf-8"},
        {"css", "text/css; charset=utf-8"},
        {"svg", "image/svg+xml"},
        {"txt", "text/plain; charset=utf-8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_str_equal(extension_of(path), types[i][0]))
            return types[i][1];
    return NULL;
}

/* The build's compressed copy, if there is one and the browser takes it. */
static const EmbeddedFile *gzipped(const Request *request, const EmbeddedFile *file) {
    const char *accepted = request_header(request, "Accept-Encoding");
    g_autofree char *path = g_strconcat(file->path, ".gz", NULL);
    return accepted && strstr(accepted, "gzip") && !strstr(accepted, "gzip;") ? embedded_find(path) : NULL;
}

/* Browsers ask each time whether their copy is current, so an upgrade never mixes old and new scripts. */
static bool reply_embedded(Request *request, const EmbeddedFile *file, const char *type) {
    g_autofree char *tag = g_strdup_printf("W/\"%s\"", request->service->assets_tag.text);
    const char *cached = request_header(request, "If-None-Match");
    const EmbeddedFile *packed = gzipped(request, file), *sent = packed ? packed : file;
    reply_response(request, cached && strstr(cached, tag) ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK, type,
                   MHD_create_response_from_buffer(sent->end - sent->start, (void *)sent->start,
                                                   MHD_RESPMEM_PERSISTENT));
    if (packed)
        reply_header(request, "Content-Encoding", "gzip");
    reply_header(request, "Vary", "Accept-Encoding");
    reply_header(request, "ETag", tag);
    reply_header(request, "Cache-Control", "no-cache");
    return true;
}

static bool add_page_headers(Request *request, const char *policy) {
    reply_header(request, "Content-Security-Policy", policy);
    reply_header(request, "Referrer-Policy", "strict-origin"); /* the address holds the participant's id */
    return true;
}

bool home_get(Request *request, G_GNUC_UNUSED GError **error) {
    return reply_redirect(request, "admin");
}

bool participant_page_get(Request *request, G_GNUC_UNUSED GError **error) {
    /* Without a study the page is sent all the same, and tells the visitor in plain words that the link is
     * wrong. */
    const Study *study = request_study(request, NULL);
    g_autoptr(json_t) setup = page_setup(study);
    g_autofree char *json = json_dumps(setup, JSON_COMPACT);
    g_autoptr(GString) data = g_string_new(json);
    g_string_replace(data, "<", "\\u003c", 0); /* so that no text can end the script element */
    GString *page = g_string_new(embedded_find("web/participant/page.html")->start);
    g_string_replace(page, "\"filled in by the server\"", data->str, 1);
    reply_generated(request, study ? MHD_HTTP_OK : MHD_HTTP_NOT_FOUND, HTML, page);

    const CaptchaProvider *captcha = study ? captcha_provider(study->settings) : NULL;
    g_autoptr(GString) policy = g_string_new(PAGE_POLICY " {more}; ");
    g_string_append(policy, embedded_find("web/participant/page.policy")->start);
    g_string_replace(policy, "{more}", captcha ? captcha->sources : "", 0);
    return add_page_headers(request, policy->str);
}

bool dashboard_get(Request *request, G_GNUC_UNUSED GError **error) {
    reply_embedded(request, embedded_find("web/dashboard/index.html"), HTML);
    return add_page_headers(request, PAGE_POLICY "; form-action 'self'; frame-ancestors 'none'");
}

bool asset_get(Request *request, GError **error) {
    g_autofree char *path = g_strconcat("web/", request->captures[0], NULL);
    const EmbeddedFile *file = asset_type(path) ? embedded_find(path) : NULL;
    if (!file)
        return tercet_fail(error, TERCET_ERROR_NOT_FOUND, "there is no such file");
    return reply_embedded(request, file, asset_type(path));
}

/* Narrows [*first, *end) to what a Range header asks for, which may be nothing. False if the whole file is to
 * be sent, as RFC 9110 allows for several ranges or a malformed one. */
static bool read_range(const char *header, uint64_t *first, uint64_t *end) {
    static const char unit[] = "bytes=", digits[] = "0123456789";
    if (!header || g_ascii_strncasecmp(header, unit, strlen(unit)) != 0)
        return false;
    const char *from = header + strlen(unit), *dash = from + strspn(from, digits);
    if (*dash != '-' || dash[1 + strspn(dash + 1, digits)] || (dash == from && !dash[1]))
        return false;
    const uint64_t before = g_ascii_strtoull(from, NULL, 10),
                   after = dash[1] ? g_ascii_strtoull(dash + 1, NULL, 10) : UINT64_MAX;
    if (dash == from) {
        *first = *end - MIN(after, *end);
        return true;
    }
    *first = before;
    *end = after < *end ? after + 1 : *end;
    return before <= after;
}

/* Takes over the descriptor. */
static void reply_range(Request *request, const char *type, int descriptor) {
    struct stat info = {0};
    const bool sized = fstat(descriptor, &info) == 0;
    uint64_t first = 0, end = info.st_size;
    /* No validator is ever sent, so none in If-Range can match. */
    if (!sized || request_header(request, "If-Range") ||
        !read_range(request_header(request, "Range"), &first, &end)) {
        reply_file(request, type, descriptor);
        return;
    }
    g_autofree char *range = first < end ? g_strdup_printf("bytes %lu-%lu/%ld", first, end - 1, info.st_size)
                                         : g_strdup_printf("bytes */%ld", info.st_size);
    if (first < end) {
        reply_response(request, MHD_HTTP_PARTIAL_CONTENT, type,
                       MHD_create_response_from_fd_at_offset64(end - first, descriptor, first));
    } else {
        close(descriptor);
        reply_problem(request, MHD_HTTP_RANGE_NOT_SATISFIABLE, "the file has no such bytes");
    }
    reply_header(request, "Content-Range", range);
}

bool media_get(Request *request, GError **error) {
    const char *type = stimulus_media_type(extension_of(request->captures[0]));
    const int descriptor = type ? folder_open_media(request->service->folder, request->captures[0]) : -1;
    if (descriptor < 0)
        return tercet_fail(error, TERCET_ERROR_NOT_FOUND, "there is no such file");
    reply_range(request, type, descriptor);
    if (request->status >= MHD_HTTP_BAD_REQUEST)
        return true;
    reply_header(request, "Accept-Ranges", "bytes");
    reply_header(request, "Cache-Control", "public, max-age=31536000, immutable");
    /* An SVG that is opened on its own could otherwise run scripts as this site. */
    reply_header(request, "Content-Security-Policy",
                 "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; "
                 "frame-ancestors 'none'");
    return true;
}
