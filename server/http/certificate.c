#include "http/certificate.h"

#include "system/log.h"

#include <gnutls/gnutls.h>

struct Certificate {
    char *chain_path, *key_path, *chain, *key;
    /* The last is current. An open connection may still use an earlier one, and they are few. */
    GPtrArray *credentials;
    int64_t read_at;
    _Atomic int64_t quiet;
};

static gnutls_datum_t datum_of(char *text) {
    return (gnutls_datum_t){(unsigned char *)text, strlen(text)};
}

static bool read_files(Certificate *certificate, GError **error) {
    certificate->read_at = g_get_monotonic_time();
    g_autofree char *chain = NULL, *key = NULL;
    if (!g_file_get_contents(certificate->chain_path, &chain, NULL, error) ||
        !g_file_get_contents(certificate->key_path, &key, NULL, error))
        return false;
    if (g_strcmp0(chain, certificate->chain) == 0 && g_strcmp0(key, certificate->key) == 0)
        return true;
    gnutls_certificate_credentials_t credentials;
    if (gnutls_certificate_allocate_credentials(&credentials) < 0)
        g_error("out of memory");
    const gnutls_datum_t chain_pem = datum_of(chain), key_pem = datum_of(key);
    if (gnutls_certificate_set_x509_key_mem(credentials, &chain_pem, &key_pem, GNUTLS_X509_FMT_PEM) < 0) {
        gnutls_certificate_free_credentials(credentials);
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "--certificate and --key must be PEM files that belong together, and the key must "
                           "have no password");
    }
    if (certificate->chain)
        log_line("the certificate has been renewed");
    g_ptr_array_add(certificate->credentials, credentials);
    g_free(certificate->chain);
    g_free(certificate->key);
    certificate->chain = g_steal_pointer(&chain);
    certificate->key = g_steal_pointer(&key);
    return true;
}

Certificate *certificate_open(const char *chain, const char *key, GError **error) {
    Certificate *certificate = g_new(Certificate, 1);
    *certificate = (Certificate){
        g_strdup(chain), g_strdup(key),
        .credentials = g_ptr_array_new_with_free_func((GDestroyNotify)gnutls_certificate_free_credentials)};
    if (!read_files(certificate, error))
        g_clear_pointer(&certificate, certificate_free);
    return certificate;
}

void certificate_free(Certificate *certificate) {
    if (!certificate)
        return;
    g_ptr_array_unref(certificate->credentials);
    g_free(certificate->chain_path);
    g_free(certificate->key_path);
    g_free(certificate->chain);
    g_free(certificate->key);
    g_free(certificate);
}

char *certificate_chain_text(const Certificate *certificate) {
    return certificate->chain;
}

char *certificate_key_text(const Certificate *certificate) {
    return certificate->key;
}

void certificate_offer(Certificate *certificate, struct MHD_Connection *connection) {
    g_autoptr(GError) error = NULL;
    if (g_get_monotonic_time() > certificate->read_at + G_USEC_PER_SEC && !read_files(certificate, &error)) {
        g_prefix_error(&error, "the earlier certificate is still in use: ");
        log_seldom(&certificate->quiet, error->message);
    }
    gnutls_credentials_set(
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_GNUTLS_SESSION)->tls_session,
        GNUTLS_CRD_CERTIFICATE, certificate->credentials->pdata[certificate->credentials->len - 1]);
}
