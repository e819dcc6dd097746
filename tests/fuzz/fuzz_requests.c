/* Requests to a real server, on loopback, whose data folder has a study and an enrolled participant.
 *
 * Each part of an input is one request without its Content-Length. In it, $NAME stands for the member of that
 * name in the latest reply to have one, such as $token or $id; or for $admin (a token), $setup, $cookie,
 * $media (an item's file), $enrolled (a participant's token) or $new (a number not used before). */
#include "harness.h"

#include "http/identity.h"
#include "http/server.h"
#include "media/image_encode.h"
#include "store/folder.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <sodium.h>
#include <spawn.h>
#include <unistd.h>

/* Requests close the study, remove people and so on, so it is set up afresh after this many. */
enum { REQUESTS_TO_A_SERVER = 1000, ITEMS = 8 };

static const char study[] =
    "name: s\nitems: items/\nsalmon_api: on\nearly_exit: true\nmin_rt_ms: 0\ntasks:\n"
    "- {type: survey, questions: [{name: t, prompt: T, type: text}, {name: n, prompt: N, type: number, min: "
    "0},\n"
    "   {name: c, prompt: C, type: choice, options: [a, b], screen_out: [b]},\n"
    "   {name: m, prompt: M, type: multiple, options: [a, b], required: false}]}\n"
    "- {type: triplet, trials: 2, skip: true, sampler: {adaptive: 50, random: 50}}\n"
    "- {type: pair, trials: 1}\n- {type: odd_one_out, trials: 1}\n"
    "- {type: checklist, trials: 1, features: [a, b]}\n- {type: category, trials: 2}\n";
static const char recruited[] = "name: r\nitems: items/\nconsent: Agree?\nconditions: [a, b]\nplatform: %s\n"
                                "exits: {complete: {code: C1A2B3C4, url: \"https://example.org/?a={id}\"}}\n"
                                "tasks: [{type: triplet, trials: 2, checks: 1, practice: 1}]\n";

/* Three stand-ins: a job's process does nothing, no other host is called, and a password is hashed cheaply.
 */
int posix_spawn(pid_t *pid, G_GNUC_UNUSED const char *path, const posix_spawn_file_actions_t *file_actions,
                const posix_spawnattr_t *attrp, G_GNUC_UNUSED char *const argv[], char *const envp[]) {
    return posix_spawnp(pid, "true", file_actions, attrp, (char *[]){"true", NULL}, envp);
}

CURLcode curl_easy_perform(G_GNUC_UNUSED CURL *curl) {
    return CURLE_COULDNT_CONNECT;
}

int crypto_pwhash_str(char out[crypto_pwhash_STRBYTES], const char *const passwd,
                      unsigned long long passwdlen, G_GNUC_UNUSED unsigned long long opslimit,
                      G_GNUC_UNUSED size_t memlimit) {
    return crypto_pwhash_str_alg(out, passwd, passwdlen, crypto_pwhash_OPSLIMIT_MIN,
                                 crypto_pwhash_MEMLIMIT_MIN, crypto_pwhash_ALG_DEFAULT);
}

static struct {
    Server *server;
    char *folder;
    json_t *words; /* what each $NAME stands for */
    size_t requests;
} site;

/* Empty if the server is still waiting for more of the request. A handler that hangs shows when it stops. */
static GString *exchange(const GString *request, int seconds) {
    const int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const struct sockaddr_in address = {AF_INET,
                                        htons(strtol(strrchr(server_url(site.server), ':') + 1, NULL, 10)),
                                        .sin_addr = {htonl(INADDR_LOOPBACK)}};
    g_assert_no_errno(
        TEMP_FAILURE_RETRY(connect(connection, (const struct sockaddr *)&address, sizeof address)));
    send(connection, request->str, request->len, MSG_NOSIGNAL);
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = seconds},
               sizeof(struct timeval));
    GString *reply = g_string_new(NULL);
    char piece[1 << 14];
    ssize_t size;
    while ((size = TEMP_FAILURE_RETRY(read(connection, piece, sizeof piece))) > 0)
        g_string_append_len(reply, piece, size);
    if (size < 0)
        g_string_truncate(reply, 0);
    /* A reset leaves no port waiting. */
    setsockopt(connection, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    close(connection);
    return reply;
}

static GString *expand(const char *text, size_t size) {
    GString *out = g_string_new(NULL);
    for (size_t at = 0, end; at < size; at = end) {
        for (end = at + 1; text[at] == '$' && end < size && g_ascii_islower(text[end]);)
            end++;
        const json_t *word = end > at + 1 ? json_object_getn(site.words, text + at + 1, end - at - 1) : NULL;
        if (json_is_string(word))
            g_string_append(out, json_string_value(word));
        else if (json_is_integer(word))
            g_string_append_printf(out, "%lld", json_integer_value(word));
        else
            g_string_append_len(out, text + at, (gssize)(end - at));
    }
    return out;
}

/* Sets a word to what follows `before` in the text, up to one of `ends`. */
static void pick(const char *name, const char *text, const char *before, const char *ends) {
    const char *start = strstr(text, before);
    if (start)
        json_object_set_new(site.words, name,
                            json_stringn(start + strlen(before), strcspn(start + strlen(before), ends)));
}

/* No request may break the store, and a refusal says why. Returns the status, or 0 if there is no reply. */
static long check_reply(GString *reply) {
    char *body = strstr(reply->str, "\r\n\r\n");
    if (!body)
        return 0;
    *body = '\0';
    body += 4;
    const long status = strtol(reply->str + strlen("HTTP/1.1"), NULL, 10);
    pick("cookie", reply->str, SESSION_COOKIE "=", ";");
    const bool bodiless =
        !*body || g_str_has_prefix(body, "HTTP/"); /* after HEAD, another reply may follow */
    if (bodiless || !strstr(reply->str, "Content-Type: application/json") || strstr(reply->str, "chunked") ||
        strstr(reply->str, "Accept-Ranges"))
        return status;
    g_autoptr(json_t) json = json_loads(body, JSON_DISABLE_EOF_CHECK, NULL);
    const bool broken =
        status >= 500 && !strstr(body, "the file cannot be read"); /* no job makes its file here */
    if (!json || broken ||
        (status >= 400 && !json_text_at(json, "error") && !json_object_get(json, "detail")))
        g_error("%s\n\n%s", reply->str, body);
    json_object_update(site.words, json);
    pick("media", body, "/media/", "\"");
    pick("join", body, "#join=", "\"");
    return status;
}

static long send_request(const char *text, size_t size, int seconds) {
    json_object_set_new(site.words, "new", json_integer((json_int_t)++site.requests));
    g_autoptr(GString) request = expand(text, size);
    const char *gap = memmem(request->str, request->len, "\n\n", 2);
    const size_t head = gap ? (size_t)(gap - request->str) : request->len;
    if (!gap)
        g_string_append(request, "\n\n");
    g_autofree char *length =
        g_strdup_printf("\nConnection: close\nContent-Length: %zu", request->len - head - 2);
    g_autoptr(GString) reply = exchange(g_string_insert(request, (gssize)head, length), seconds);
    return check_reply(reply);
}

static void require(const char *request) {
    g_assert_cmpint(send_request(request, strlen(request), 20), ==, 200);
}

static void stop(void) {
    g_clear_pointer(&site.server, server_stop);
    g_clear_pointer(&site.folder, scratch_folder_free);
    g_clear_pointer(&site.words, json_decref);
}

static void write_items(void) {
    for (int i = 0; i < ITEMS; i++) {
        g_autofree char *folder = g_strdup_printf("items/%c", 'a' + i % 2),
                        *name = g_strdup_printf("%s/%d.png", folder, i);
        g_assert_true(folder_make(scratch(folder), NULL) &&
                      image_write_png(&(Image){1, 1, 1, .pixels = &(uint8_t){i}}, scratch(name), NULL));
    }
}

static void start(void) {
    static const char *const platforms[] = {"prolific", "mturk", "link", "lab", "connect", "mturk_code"};
    write_items();
    g_autofree char *other =
        g_strdup_printf(recruited, platforms[site.requests / REQUESTS_TO_A_SERVER % G_N_ELEMENTS(platforms)]);
    char *files[] = {(char *)scratch_file("s.yaml", study, strlen(study)),
                     (char *)scratch_file("r.yaml", other, strlen(other)), NULL};
    site.folder = g_dir_make_tmp("tercet-fuzz-XXXXXX", NULL);
    const ServerOptions options = {site.folder, .study_files = files,
                                   .limits = {.proxies = (char *[]){"127.0.0.0/8", NULL}}};
    g_autoptr(GError) error = NULL;
    site.server = server_start(&options, &error);
    g_assert_no_error(error);
    site.words = json_pack("{s:s}", "admin", server_admin_token(site.server));
    pick("setup", json_text_at(server_describe(site.server), "setup_link"), "#setup=", "");
    require("POST /api/password HTTP/1.1\n\n{\"setup\":\"$setup\",\"name\":\"ann\",\"password\":\"long "
            "enough\"}");
    require("POST /api/studies/s/participants HTTP/1.1\n\n{\"params\":{\"participant\":\"p\"}}");
    json_object_set(site.words, "enrolled", json_object_get(site.words, "token"));
}

void fuzz_one(const uint8_t *data, size_t size) {
    static size_t worn_at;
    if (!site.server)
        atexit(stop);
    if (site.requests >= worn_at) {
        stop();
        start();
        worn_at = site.requests + REQUESTS_TO_A_SERVER;
    }
    g_autoptr(GArray) parts = parts_split(data, size);
    for (size_t i = 0; i < parts->len; i++) {
        const Part *part = &g_array_index(parts, Part, i);
        send_request((const char *)part->data, part->size, 1);
    }
}
