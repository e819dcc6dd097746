#include "rehearsal/api.h"

enum { TIMEOUT_S = 120, MAX_REPLY_BYTES = 256 << 20 };

static size_t collect(char *data, size_t size, size_t count, void *user) {
    GString *reply = user;
    if (reply->len + size * count > MAX_REPLY_BYTES)
        return 0;
    g_string_append_len(reply, data, (gssize)(size * count));
    return size * count;
}

ApiCall api_call_new(const Api *api) {
    const ApiCall call = {.api = api, .curl = fetch_handle_new(), .reply = g_string_new(NULL)};
    curl_easy_setopt(call.curl, CURLOPT_TIMEOUT, (long)TIMEOUT_S);
    curl_easy_setopt(call.curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(call.curl, CURLOPT_WRITEDATA, call.reply);
    /* A proxy named in the environment could not reach this machine's server, and would see its token. */
    if (g_regex_match_simple("^(https?://)?(localhost|127(\\.\\d+){3}|0\\.0\\.0\\.0|\\[::1?\\])(:|/|$)",
                             api->url, G_REGEX_CASELESS, 0)) {
        curl_easy_setopt(call.curl, CURLOPT_PROXY, "");
        curl_easy_setopt(call.curl, CURLOPT_DEFAULT_PROTOCOL, "http");
    }
    return call;
}

void api_call_clear(ApiCall *call) {
    curl_easy_cleanup(call->curl);
    curl_slist_free_all(call->headers);
    g_string_free(call->reply, TRUE);
}

void api_call_prepare(ApiCall *call, const char *method, const char *route, const char *token,
                      const json_t *body) {
    g_autofree char *url = g_build_path("/", call->api->url, route, NULL);
    g_autofree char *authorization = g_strconcat("Authorization: Bearer ", token, NULL);
    g_autofree char *text = body ? json_dumps(body, JSON_COMPACT) : NULL;
    curl_slist_free_all(call->headers);
    call->headers =
        curl_slist_append(curl_slist_append(NULL, authorization), "Content-Type: application/json");
    curl_easy_setopt(call->curl, CURLOPT_URL, url);
    curl_easy_setopt(call->curl, CURLOPT_HTTPHEADER, call->headers);
    curl_easy_setopt(call->curl, CURLOPT_CUSTOMREQUEST, method);
    if (text)
        curl_easy_setopt(call->curl, CURLOPT_COPYPOSTFIELDS, text);
    else
        curl_easy_setopt(call->curl, CURLOPT_HTTPGET, 1L);
}

json_t *api_call_reply(ApiCall *call, CURLcode code, GError **error) {
    g_autoptr(json_t) reply = json_loadb(call->reply->str, call->reply->len, 0, NULL);
    g_string_truncate(call->reply, 0);
    long status = 0;
    curl_easy_getinfo(call->curl, CURLINFO_RESPONSE_CODE, &status);
    const char *url = call->api->url, *refusal = json_text_at(reply, "error");
    if (code != CURLE_OK)
        tercet_fail(error, TERCET_ERROR_INPUT, "%s: %s", url, curl_easy_strerror(code));
    else if (status == 200 && reply)
        return g_steal_pointer(&reply);
    else if (status == 401)
        tercet_fail(error, TERCET_ERROR_DENIED,
                    "%s refused the admin token; TERCET_ADMIN_TOKEN must be the same as the server's", url);
    else
        tercet_fail(error, status == 429 || status == 503 ? TERCET_ERROR_BUSY : TERCET_ERROR_INPUT,
                    "%s replied %ld: %s", url, status,
                    refusal ? refusal : "is it a Tercet server's address?");
    return NULL;
}

json_t *api_ask(const Api *api, const char *method, const char *route, GError **error) {
    g_auto(ApiCall) call = api_call_new(api);
    api_call_prepare(&call, method, route, api->admin_token, NULL);
    return api_call_reply(&call, curl_easy_perform(call.curl), error);
}
