/* Who is calling: a signed-in browser, or the bearer of a token. */
#pragma once
#include "http/request.h"
#include "store/accounts.h"

#define SESSION_COOKIE "tercet_session"

/* Whether a page of another origin may have made the browser send this. */
bool identity_is_foreign(const Request *request);
/* The session cookie, or NULL. A foreign request does not get to use it. Free it with g_free. */
char *identity_session(const Request *request);

/* Fills in the request's caller. */
G_GNUC_WARN_UNUSED_RESULT bool identity_find(Request *request, GError **error);

/* Fills in the account, which the caller clears in any case. Limits wrong tries. It runs on the password
 * lane, whose connection `store` is. */
G_GNUC_WARN_UNUSED_RESULT bool identity_check_password(const Request *request, Store *store, const char *name,
                                                       const char *password, Account *account,
                                                       GError **error);
