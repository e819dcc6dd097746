#include "http/tls_traffic.h"

#include <glib.h>
#include <gnutls/gnutls.h>

/* GnuTLS gives the functions below nothing but the socket. */
static _Thread_local bool moved;

static ssize_t noted(ssize_t bytes) {
    moved |= bytes > 0;
    return bytes;
}

static ssize_t pull(gnutls_transport_ptr_t socket, void *bytes, size_t size) {
    return noted(recv(GPOINTER_TO_INT(socket), bytes, size, 0));
}

static ssize_t push(gnutls_transport_ptr_t socket, const giovec_t *parts, int count) {
    const struct msghdr message = {.msg_iov = (struct iovec *)parts, .msg_iovlen = count};
    return noted(sendmsg(GPOINTER_TO_INT(socket), &message, MSG_NOSIGNAL));
}

void tls_traffic_watch(struct MHD_Connection *connection) {
    gnutls_session_t session =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_GNUTLS_SESSION)->tls_session;
    gnutls_transport_set_pull_function(session, pull);
    gnutls_transport_set_vec_push_function(session, push);
}

bool tls_traffic_moved(void) {
    const bool answer = moved;
    moved = false;
    return answer;
}
