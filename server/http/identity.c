#include "http/identity.h"

#include "store/credentials.h"
#include "system/password.h"

/* A whole lab may share an address, so one person's typing does not use up all its wrong tries. */
enum { NAMES_FOR_AN_ADDRESS = 3 };
enum { TOKEN_USE_PRECISION_MS = 60 * 1000 };

bool identity_is_foreign(const Request *request) {
    /* SameSite=Strict still lets other ports and subdomains send the cookie. */
    const char *site = request_header(request, "Sec-Fetch-Site"),
               *type = request_header(request, "Content-Type");
    if (site)
        return !g_str_equal(site, "same-origin") && !g_str_equal(site, "none");
    /* Over plain HTTP browsers leave that header out, but a POST always has an Origin. Where a proxy has
     * changed the Host, the type is proof enough: another origin can send neither these nor a DELETE without
     * asking first. */
    const char *origin = request_header(request, "Origin"), *host = origin ? strstr(origin, "://") : NULL;
    return origin && !(host && g_strcmp0(host + strlen("://"), request_header(request, "Host")) == 0) &&
           !g_str_equal(request->route->method, "DELETE") &&
           !(type && (g_str_has_prefix(type, "application/json") ||
                      g_str_has_prefix(type, "application/octet-stream")));
}

/* libmicrohttpd 1.0 drops all cookies after one that breaks RFC 6265. Browsers send such cookies, from any
 * program on the same host or any site of the same university. */
char *identity_session(const Request *request) {
    const char *header = identity_is_foreign(request) ? NULL : request_header(request, "Cookie");
    g_auto(GStrv) cookies = g_strsplit(header ? header : "", ";", -1);
    for (char **cookie = cookies; *cookie; cookie++)
        if (g_str_has_prefix(g_strstrip(*cookie), SESSION_COOKIE "="))
            return g_strdup(*cookie + strlen(SESSION_COOKIE "="));
    return NULL;
}

static char *client_address(const Request *request) {
    return g_strdup_printf("%lx", gate_client(request->service->gate, request->connection));
}

static unsigned wrong_tries(const Service *service, const char *key) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(service->wrong_passwords, key));
}

static void count_wrong_try(Service *service, const char *key) {
    g_hash_table_insert(service->wrong_passwords, g_strdup(key),
                        GUINT_TO_POINTER(wrong_tries(service, key) + 1));
}

bool identity_check_password(const Request *request, Store *store, const char *name, const char *password,
                             Account *account, GError **error) {
    Service *service = request->service;
    if (g_get_monotonic_time() > service->wrong_passwords_until) {
        g_hash_table_remove_all(service->wrong_passwords);
        service->wrong_passwords_until = g_get_monotonic_time() + G_TIME_SPAN_MINUTE;
    }
    g_autofree char *address = client_address(request), *key = account_key(name),
                    *pair = g_strconcat(address, " ", key, NULL);
    const unsigned allowed = gate_limits(service->gate)->wrong_passwords;
    if (wrong_tries(service, pair) >= allowed ||
        wrong_tries(service, address) >= NAMES_FOR_AN_ADDRESS * allowed)
        return tercet_fail(error, TERCET_ERROR_BUSY, "too many wrong passwords; wait a minute");
    *account = store_account_named(store, name);
    if (password_matches(password, account->password_hash))
        return true;
    count_wrong_try(service, pair);
    count_wrong_try(service, address);
    return tercet_fail(error, TERCET_ERROR_DENIED, "the name or the password is wrong");
}

static bool become(Request *request, Actor actor) {
    g_auto(Account) account = actor.account ? store_account(request->store, actor.account) : (Account){0};
    request->caller = (Caller){.administrator = !actor.account || account.administrator, .actor = actor};
    return true;
}

static void mark_used(Store *store, void *token) {
    store_mark_token_used(store, ((const ApiToken *)token)->id);
}

static bool take_token(Request *request, const char *text) {
    if (secret_equal(text, request->service->given_token))
        return become(request, (Actor){0, VIA_ADMIN_TOKEN});
    if (secret_equal(text, request->service->local_token.text))
        return become(request, (Actor){0, VIA_COMMAND});
    ApiToken token =
        g_str_has_prefix(text, API_TOKEN_PREFIX) ? store_find_token(request->store, text) : (ApiToken){0};
    if (token.id && token.used_at < store_now() - TOKEN_USE_PRECISION_MS)
        (void)!request_write(request, mark_used, &token,
                             NULL); /* a full disk must not keep anybody from their data */
    return token.id && become(request, (Actor){token.account, VIA_API_TOKEN});
}

typedef struct {
    const Request *request;
    const char *name, *password;
    int64_t account;
    GError *refusal;
} Attempt;

static void try_password(Store *store, void *user) {
    Attempt *attempt = user;
    g_auto(Account) account = {0};
    if (identity_check_password(attempt->request, store, attempt->name, attempt->password, &account,
                                &attempt->refusal))
        attempt->account = account.id;
}

static bool take_basic(Request *request, const char *name, const char *password, GError **error) {
    if (take_token(request, password))
        return true;
    Attempt attempt = {request, name, .password = password};
    if (!lane_call(request->service->lanes[LANE_PASSWORD], try_password, &attempt, error))
        g_clear_error(&attempt.refusal);
    if (attempt.refusal)
        g_propagate_error(error, attempt.refusal);
    return attempt.account && become(request, (Actor){attempt.account, VIA_API_TOKEN});
}

bool identity_find(Request *request, GError **error) {
    char *password = NULL;
    char *name =
        request->route->salmon ? MHD_basic_auth_get_username_password(request->connection, &password) : NULL;
    if (name) {
        const bool right = take_basic(request, name, password, error);
        MHD_free(name);
        MHD_free(password);
        return right;
    }
    if (take_token(request, request_bearer(request)))
        return true;
    g_autofree char *session = identity_session(request);
    const int64_t account = session ? store_find_session(request->store, session) : 0;
    return account ? become(request, (Actor){account, VIA_DASHBOARD})
                   : tercet_fail(error, TERCET_ERROR_DENIED,
                                 "sign in at /admin, or send \"Authorization: Bearer\" with an API token or "
                                 "TERCET_ADMIN_TOKEN");
}
