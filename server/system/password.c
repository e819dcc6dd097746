#include "system/password.h"

#include <sodium.h>

enum { MIN_CHARACTERS = 10 };

char *password_hash(const char *password, GError **error) {
    char hash[crypto_pwhash_STRBYTES];
    if (g_utf8_strlen(password, -1) < MIN_CHARACTERS)
        tercet_fail(error, TERCET_ERROR_INPUT, "the password must have at least %d characters",
                    MIN_CHARACTERS);
    else if (crypto_pwhash_str(hash, password, strlen(password), crypto_pwhash_OPSLIMIT_INTERACTIVE,
                               crypto_pwhash_MEMLIMIT_INTERACTIVE) != 0)
        tercet_fail(error, TERCET_ERROR_STORE, "there is not enough memory to hash the password");
    else
        return g_strdup(hash);
    return NULL;
}

bool password_matches(const char *password, const char *hash) {
    if (hash)
        return crypto_pwhash_str_verify(hash, password, strlen(password)) == 0;
    g_free(password_hash("as long as a real one", NULL));
    return false;
}
