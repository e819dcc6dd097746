/* Tells whether two runs of bytes are the same, without keeping them. */
#pragma once
#include <glib.h>
#include <sodium.h>
#include <stdint.h>

/* Poly1305 under a fixed key, which is several times as quick as a hash. Bytes could be made to collide on
 * purpose, so it is only for advice. Runs with another `tag` differ too. */
static inline GBytes *digest_quick(const void *bytes, size_t size, uint64_t tag) {
    uint8_t digest[crypto_onetimeauth_BYTES], key[crypto_onetimeauth_KEYBYTES] = "Tercet's digests";
    memcpy(key + sizeof key - sizeof tag, &tag,
           sizeof tag); /* the key's second half is added to the result */
    crypto_onetimeauth(digest, bytes, size, key);
    return g_bytes_new(digest, sizeof digest);
}
