/* A client of a Tercet server's HTTP API, on libcurl. */
#pragma once
#include "base/error.h"
#include "base/json.h"
#include "system/fetch.h"

typedef struct {
    const char *url; /* such as http://127.0.0.1:8421 */
    const char *admin_token;
} Api;

/* Sends a request without a body, as the admin, and waits for its JSON reply. */
json_t *api_ask(const Api *api, const char *method, const char *route, GError **error);

/* One request after another, for a caller that runs `curl` itself. */
typedef struct {
    const Api *api;
    CURL *curl;
    struct curl_slist *headers;
    GString *reply;
} ApiCall;

ApiCall api_call_new(const Api *api);
void api_call_clear(ApiCall *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ApiCall, api_call_clear)

/* Sets up the next request. `body` is copied; it is NULL for all but a POST. */
void api_call_prepare(ApiCall *call, const char *method, const char *route, const char *token,
                      const json_t *body);
/* The reply to a transfer that ended with `code`. TERCET_ERROR_BUSY means that it can be sent again. */
json_t *api_call_reply(ApiCall *call, CURLcode code, GError **error);
