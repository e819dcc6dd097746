/* Hashes passwords with Argon2id. Each call takes 64 MB and about a tenth of a second. */
#pragma once
#include "base/error.h"

/* Fails if the password is too short. Free the hash with g_free. */
char *password_hash(const char *password, GError **error);
/* With a NULL hash it is false, and takes as long, so that timing does not tell which names exist. */
bool password_matches(const char *password, const char *hash);
