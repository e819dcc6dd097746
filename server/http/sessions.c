/* Signing in and out, and choosing a password. */
#include "http/identity.h"
#include "http/routes.h"
#include "store/changes.h"
#include "store/credentials.h"
#include "system/password.h"

enum { SESSION_SECONDS = 14 * 24 * 3600 };

/* It has no Path, so it goes to /api under whatever prefix a proxy adds. */
static bool reply_with_cookie(Request *request, const char *token, int seconds) {
    const char *forwarded = request_header(request, "X-Forwarded-Proto"),
               *origin = request_header(request, "Origin");
    const bool https = request->service->https || (forwarded && g_str_has_prefix(forwarded, "https")) ||
                       (origin && g_str_has_prefix(origin, "https:"));
    g_autofree char *cookie = g_strdup_printf(SESSION_COOKIE "=%s; Max-Age=%d; HttpOnly; SameSite=Strict%s",
                                              token, seconds, https ? "; Secure" : "");
    reply_json(request, json_pack("{s:b}", "signed_in", seconds > 0));
    reply_header(request, "Set-Cookie", cookie);
    return true;
}

/* Hashing takes long, so the writer checks again that what was judged before it still holds. */
typedef struct Admission Admission;
struct Admission {
    int64_t (*admit)(Store *store, Admission *admission); /* returns the account, or sets `refusal` */
    const Request *request;
    const char *hash;
    int64_t account;
    Hex128 session;
    GError *refusal;
};

static void open_session(Store *store, void *user) {
    Admission *admission = user;
    const int64_t account = admission->admit(store, admission);
    if (account)
        store_add_session(store, account, admission->session.text,
                          store_now() + (int64_t)SESSION_SECONDS * 1000);
}

static bool sign_in(Request *request, Admission admission, GError **error) {
    admission.request = request;
    admission.session = secret_new();
    const bool stored = request_write(request, open_session, &admission, error);
    g_autoptr(GError) refusal = admission.refusal;
    if (stored && refusal)
        g_propagate_error(error, g_error_copy(refusal));
    return stored && !refusal && reply_with_cookie(request, admission.session.text, SESSION_SECONDS);
}

/* Another site must not sign a visitor in as somebody of its choice. */
static bool check_origin(const Request *request, GError **error) {
    return !identity_is_foreign(request) || request_forbid(error, "sign in from the dashboard's own page");
}

bool session_get(Request *request, G_GNUC_UNUSED GError **error) {
    const bool signed_in = identity_find(request, NULL);
    g_auto(Account) account = store_account(request->store, request->caller.actor.account);
    return reply_json(request, json_pack("{s:b, s:b, s:b, s:s?, s:b}", "signed_in", signed_in, "password_set",
                                         store_has_passwords(request->store), "administered",
                                         store_has_administrator(request->store, 0), "name", account.name,
                                         "administrator", request->caller.administrator));
}

static int64_t admit_by_password(Store *store, Admission *admission) {
    g_auto(Account) account = store_account(store, admission->account);
    return g_strcmp0(account.password_hash, admission->hash) == 0
               ? account.id
               : tercet_fail(&admission->refusal, TERCET_ERROR_DENIED, "the password has just been changed");
}

bool session_post(Request *request, GError **error) {
    const char *name = request_text(request, "name", error),
               *password = name ? request_text(request, "password", error) : NULL;
    g_auto(Account) account = {0};
    return password && check_origin(request, error) &&
           identity_check_password(request, request->store, name, password, &account, error) &&
           sign_in(request,
                   (Admission){admit_by_password, .hash = account.password_hash, .account = account.id},
                   error);
}

bool session_delete(Request *request, G_GNUC_UNUSED GError **error) {
    g_autofree char *token = identity_session(request);
    if (token)
        store_end_session(request->store, token);
    return reply_with_cookie(request, "", 0);
}

static bool check_setup(const Request *request, Store *store, GError **error) {
    return (secret_equal(json_text_at(request->body, "setup"), request->service->setup_token.text) &&
            !store_has_administrator(store, 0)) ||
           tercet_fail(error, TERCET_ERROR_DENIED,
                       "this link has been used, or is from an earlier start of the server; `tercet "
                       "password` sets a new password");
}

static Account linked_account(const Request *request, Store *store, GError **error) {
    const char *link = json_text_at(request->body, "link");
    const Account account = link ? store_account_of_link(store, link) : (Account){0};
    if (!account.id)
        tercet_fail(error, TERCET_ERROR_DENIED,
                    "this link has been used, replaced or has expired; ask an administrator for a new one");
    return account;
}

static int64_t admit_first(Store *store, Admission *admission) {
    const char *name = json_text_at(admission->request->body, "name");
    const int64_t account =
        check_setup(admission->request, store, &admission->refusal)
            ? store_add_account(store, name ? name : FIRST_ACCOUNT, true, &admission->refusal)
            : 0;
    if (!account)
        return 0;
    store_set_password(store, account, admission->hash, NULL);
    store_act_for(store, (Actor){account, VIA_DASHBOARD});
    store_log(store, 0, "became the first administrator", NULL);
    return account;
}

static int64_t admit_by_link(Store *store, Admission *admission) {
    g_auto(Account) account = linked_account(admission->request, store, &admission->refusal);
    if (!account.id)
        return 0;
    store_set_password(store, account.id, admission->hash, NULL);
    store_revoke_tokens(store, account.id); /* whoever had the old password may have made some */
    store_act_for(store, (Actor){account.id, VIA_DASHBOARD});
    store_log(store, 0,
              account.password_hash ? "reset their password with a link" : "accepted their invitation", NULL);
    return account.id;
}

bool invitation_post(Request *request, GError **error) {
    g_auto(Account) account = linked_account(request, request->store, error);
    return account.id && reply_json(request, json_pack("{s:s, s:b}", "name", account.name, "accepted",
                                                       account.password_hash != NULL));
}

static char *hash_new_password(const Request *request, GError **error) {
    const char *password = request_text(request, "password", error);
    return password ? password_hash(password, error) : NULL;
}

bool password_post(Request *request, GError **error) {
    if (!check_origin(request, error))
        return false;
    const bool linked = json_object_get(request->body, "link");
    g_auto(Account) account = linked ? linked_account(request, request->store, error) : (Account){0};
    if (linked ? !account.id : !check_setup(request, request->store, error))
        return false;
    g_autofree char *hash = hash_new_password(request, error);
    return hash && sign_in(request, (Admission){linked ? admit_by_link : admit_first, .hash = hash}, error);
}

static void change_password(Store *store, void *user) {
    const Admission *change = user;
    g_autofree char *session = identity_session(change->request);
    store_set_password(store, change->account, change->hash, session);
}

bool own_password_post(Request *request, GError **error) {
    g_auto(Account) own = store_account(request->store, request->caller.actor.account), checked = {0};
    if (!own.id)
        return request_forbid(error, "an admin token has no password; use `tercet password`");
    const char *current = request_text(request, "current", error);
    if (!current)
        return false;
    if (!identity_check_password(request, request->store, own.name, current, &checked, error)) {
        if (!g_error_matches(*error, TERCET_ERROR, TERCET_ERROR_DENIED))
            return false;
        g_clear_error(error); /* 401 would say that they are signed out */
        return request_forbid(error, "that is not your current password");
    }
    g_autofree char *hash = hash_new_password(request, error);
    return hash &&
           request_write(request, change_password,
                         &(Admission){.request = request, .hash = hash, .account = own.id}, error) &&
           reply_json(request, json_pack("{s:b}", "changed", true));
}
