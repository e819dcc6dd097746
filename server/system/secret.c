#include "system/secret.h"

#include <sodium.h>

enum { BYTES = 16 };

static Hex128 to_hex(const unsigned char bytes[BYTES]) {
    Hex128 hex;
    sodium_bin2hex(hex.text, sizeof hex.text, bytes, BYTES);
    return hex;
}

Hex128 secret_new(void) {
    unsigned char bytes[BYTES];
    randombytes_buf(bytes, sizeof bytes);
    return to_hex(bytes);
}

Hex128 secret_hash(const void *bytes, size_t size) {
    unsigned char hash[BYTES];
    crypto_generichash(hash, sizeof hash, bytes, size, NULL, 0);
    return to_hex(hash);
}

Hex128 secret_hash_text(const char *text) {
    return secret_hash(text, strlen(text));
}

Hex128 secret_sign(const Hex128 *key, const char *purpose, const char *message) {
    g_autofree char *text = g_strconcat(purpose, ":", message, NULL);
    unsigned char hash[BYTES];
    crypto_generichash(hash, sizeof hash, (unsigned char *)text, strlen(text),
                       (const unsigned char *)key->text, strlen(key->text));
    return to_hex(hash);
}

bool secret_equal(const char *guess, const char *secret) {
    return guess && secret && strlen(guess) == strlen(secret) &&
           sodium_memcmp(guess, secret, strlen(secret)) == 0;
}

char *secret_code(size_t length) {
    static const char symbols[] = "ACDFGHJKMNPQRTVWXY34679";
    const uint32_t letters = strcspn(symbols, "3");
    char *code = g_malloc0(length + 1);
    for (size_t i = 0; i < length; i++)
        code[i] = symbols[randombytes_uniform(i == 0 ? letters : sizeof symbols - 1)];
    return code;
}
