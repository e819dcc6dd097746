/* The certificate of HTTPS, which follows its files as they are renewed. For one HTTP thread. */
#pragma once
#include "base/error.h"

#include <microhttpd.h>

typedef struct Certificate Certificate;

/* From PEM files: the chain, and a key that belongs to it and has no password. */
Certificate *certificate_open(const char *chain, const char *key, GError **error);
/* Only once its connections have closed. Accepts NULL. */
void certificate_free(Certificate *certificate);

/* The files' text, which libmicrohttpd needs to start. Borrowed until the first offer. */
char *certificate_chain_text(const Certificate *certificate);
char *certificate_key_text(const Certificate *certificate);

/* Gives it to a connection that is about to shake hands. The files are looked at again first, once a second
 * at most. While they cannot be used, the last good ones serve. */
void certificate_offer(Certificate *certificate, struct MHD_Connection *connection);
