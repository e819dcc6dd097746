#include "hub/download.h"

#include "io/cache.h"
#include "system/fetch.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_IDLE_TRIES = 3, /* in a row, that bring nothing new */
    PAUSE = 500000,     /* microseconds, for each such try so far */
    MAX_REDIRECTS = 10,
    BUFFER_BYTES = 512 << 10,
    CONNECT_SECONDS = 10,
    SILENT_SECONDS = 30,
    MAX_SECONDS = 3600,
    PARTIAL_CONTENT = 206,
    PAST_THE_END = 416,
};

typedef struct {
    Download *download;
    const char *path;
    CURL *curl;
    int file;
    uint64_t bytes, total; /* in the file now, and when it is whole */
    bool receiving;        /* this try has reached the body */
    bool linked;           /* the stated hash is an X-Linked-Etag, which no ETag may replace */
    GError *fault;         /* on our side */
    char cause[CURL_ERROR_SIZE];
} Transfer;

static bool fail_to_write(const char *path, GError **error) {
    return tercet_fail(error, TERCET_ERROR_STORE, "cannot write %s: %s", path, g_strerror(errno));
}

static long status_of(const Transfer *transfer) {
    long status = 0;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

/* The hub states a file's hash as it redirects; the ETag of the host that it redirects to is something else.
 */
static size_t take_header(char *bytes, G_GNUC_UNUSED size_t one, size_t size, void *user) {
    Transfer *transfer = user;
    g_autofree char *line = g_ascii_strdown(bytes, (gssize)size);
    const bool linked = g_str_has_prefix(line, "x-linked-etag:");
    if (linked || (!transfer->linked && g_str_has_prefix(line, "etag:"))) {
        const char *value = strchr(line, ':');
        value += strspn(value, ": \tw/\"");
        Sha256 *stated = &transfer->download->stated;
        if (strspn(value, "0123456789abcdef") == sizeof stated->hex - 1)
            g_strlcpy(stated->hex, value, sizeof stated->hex);
        transfer->linked = linked;
    }
    return size;
}

/* A server may ignore the range and send everything. */
static bool begin_body(Transfer *transfer) {
    curl_off_t length = 0;
    curl_easy_getinfo(transfer->curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    if (status_of(transfer) != PARTIAL_CONTENT)
        transfer->bytes = 0;
    transfer->total = length > 0 ? transfer->bytes + (uint64_t)length : 0;
    transfer->receiving = true;
    return ftruncate(transfer->file, (off_t)transfer->bytes) == 0;
}

static size_t take_body(char *bytes, G_GNUC_UNUSED size_t one, size_t size, void *user) {
    Transfer *transfer = user;
    if (!transfer->receiving && !begin_body(transfer))
        return fail_to_write(transfer->path, &transfer->fault);
    if (MAX(transfer->total, transfer->bytes + size) > transfer->download->max_bytes)
        return tercet_fail(&transfer->fault, TERCET_ERROR_INPUT, "the server's file is far too large");
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(transfer->file, bytes + done, size - done);
        if (written < 0)
            return fail_to_write(transfer->path, &transfer->fault);
        done += (size_t)written;
    }
    transfer->bytes += size;
    return size;
}

static int report(void *user, G_GNUC_UNUSED curl_off_t expected, G_GNUC_UNUSED curl_off_t received,
                  G_GNUC_UNUSED curl_off_t to_send, G_GNUC_UNUSED curl_off_t sent) {
    const Transfer *transfer = user;
    const DownloadWatcher *watcher = transfer->download->watcher;
    watcher->report(transfer->bytes, transfer->total, watcher->user);
    return *watcher->stop;
}

static long seconds_from(const char *variable, long usual) {
    const char *text = environment_value(variable);
    const long seconds = text ? strtol(text, NULL, 10) : 0;
    return seconds > 0 ? MIN(seconds, MAX_SECONDS) : usual;
}

/* libcurl reads the proxy variables by itself, but not these. */
static void trust_certificates(CURL *curl) {
    static const struct {
        const char *variable;
        CURLoption server, proxy;
    } settings[] = {{"SSL_CERT_DIR", CURLOPT_CAPATH, CURLOPT_PROXY_CAPATH},
                    {"REQUESTS_CA_BUNDLE", CURLOPT_CAINFO, CURLOPT_PROXY_CAINFO},
                    {"SSL_CERT_FILE", CURLOPT_CAINFO, CURLOPT_PROXY_CAINFO},
                    {"CURL_CA_BUNDLE", CURLOPT_CAINFO, CURLOPT_PROXY_CAINFO}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        const char *path = environment_value(settings[i].variable);
        if (path) {
            curl_easy_setopt(curl, settings[i].server, path);
            curl_easy_setopt(curl, settings[i].proxy, path);
        }
    }
}

static void configure(Transfer *transfer) {
    const Download *download = transfer->download;
    CURL *curl = transfer->curl;
    curl_easy_setopt(curl, CURLOPT_URL, download->url);
    if (!g_str_has_prefix(download->url, "http:"))
        curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "https");
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, seconds_from("HF_HUB_ETAG_TIMEOUT", CONNECT_SECONDS));
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, seconds_from("HF_HUB_DOWNLOAD_TIMEOUT", SILENT_SECONDS));
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, (long)BUFFER_BYTES);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, transfer->cause);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, take_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, report);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, transfer);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    if (download->token) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, download->token);
    }
    trust_certificates(curl);
}

static CURLcode try_once(Transfer *transfer) {
    g_autofree char *range = transfer->bytes ? g_strdup_printf("%" PRIu64 "-", transfer->bytes) : NULL;
    curl_easy_setopt(transfer->curl, CURLOPT_RANGE, range);
    transfer->receiving = false;
    const CURLcode code = curl_easy_perform(transfer->curl);
    return range && status_of(transfer) == PAST_THE_END ? CURLE_OK : code;
}

static bool may_pass(CURLcode code, long status) {
    return code == CURLE_PARTIAL_FILE || code == CURLE_RECV_ERROR || code == CURLE_SEND_ERROR ||
           code == CURLE_GOT_NOTHING || code == CURLE_OPERATION_TIMEDOUT || code == CURLE_HTTP2 ||
           code == CURLE_HTTP2_STREAM ||
           (code == CURLE_HTTP_RETURNED_ERROR && (status == 429 || status >= 500));
}

static bool explain(Transfer *transfer, CURLcode code, GError **error) {
    const long status = status_of(transfer);
    if (transfer->fault) {
        g_propagate_error(error, transfer->fault);
        return false;
    }
    if (*transfer->download->watcher->stop)
        return tercet_fail(error, TERCET_ERROR_CANCELLED, "the download was stopped, and can be resumed");
    if (code == CURLE_HTTP_RETURNED_ERROR && status) /* without one, it was a proxy that refused */
        return tercet_fail(error, TERCET_ERROR_NOT_FOUND, "the server answered with status %ld%s", status,
                           status == 401 && transfer->download->token ? "; check or unset HF_TOKEN" : "");
    return tercet_fail(error, TERCET_ERROR_NOT_FOUND, "%s%s",
                       *transfer->cause ? transfer->cause : curl_easy_strerror(code),
                       code == CURLE_PEER_FAILED_VERIFICATION
                           ? "; if your network has certificates of its own, name them in CURL_CA_BUNDLE"
                           : "");
}

static bool keep_trying(Transfer *transfer, GError **error) {
    uint64_t furthest = transfer->bytes;
    for (unsigned idle = 0;; g_usleep((gulong)idle * PAUSE)) {
        const CURLcode code = try_once(transfer);
        if (code == CURLE_OK)
            return fsync(transfer->file) == 0 || fail_to_write(transfer->path, error);
        idle = transfer->bytes > furthest ? 0 : idle + 1;
        furthest = MAX(furthest, transfer->bytes);
        if (idle == MAX_IDLE_TRIES || !may_pass(code, status_of(transfer)))
            return explain(transfer, code, error);
    }
}

bool download_into(Download *download, const char *path, GError **error) {
    const int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0)
        return fail_to_write(path, error);
    Transfer transfer = {download, path, fetch_handle_new(), file,
                         .bytes = (uint64_t)lseek(file, 0, SEEK_END)};
    configure(&transfer);
    const bool done = keep_trying(&transfer, error);
    curl_easy_cleanup(transfer.curl);
    close(file);
    if (!done && transfer.bytes == 0)
        unlink(path);
    return done;
}
