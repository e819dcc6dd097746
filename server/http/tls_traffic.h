/* Tells whether HTTPS connections are getting anywhere, which libmicrohttpd does not say. */
#pragma once
#include <microhttpd.h>
#include <stdbool.h>

/* For a connection that has just started. */
void tls_traffic_watch(struct MHD_Connection *connection);
/* Whether this thread has sent or received anything on a watched connection since it last asked. */
bool tls_traffic_moved(void);
