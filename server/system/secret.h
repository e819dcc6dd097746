/* Random tokens and content hashes, as text. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* 128 bits in hexadecimal. */
typedef struct {
    char text[33];
} Hex128;

Hex128 secret_new(void);
Hex128 secret_hash(const void *bytes, size_t size);
Hex128 secret_hash_text(const char *text);

/* Only the holder of the key can make it. `purpose` keeps one kind of signature from passing for another. */
Hex128 secret_sign(const Hex128 *key, const char *purpose, const char *message);

/* Takes no longer for a nearly right guess. False if either is NULL. */
bool secret_equal(const char *guess, const char *secret);

/* A random code to read out or type: capitals and digits that cannot be mistaken for each other.
 * It starts with a letter and has no E, so no spreadsheet takes it for a number. Free it with g_free. */
char *secret_code(size_t length);
