/* Where connections come in: the listening sockets, and the one thread that speaks HTTP on all of them. */
#pragma once
#include "http/request.h"
#include "http/server.h"

typedef struct Doors Doors;

/* Takes the ports, but answers nobody yet. */
Doors *doors_open(const ServerOptions *options, GError **error);
G_GNUC_WARN_UNUSED_RESULT bool doors_start(Doors *doors, Service *service, GError **error);
/* Lets no new connection in. Accepts NULL. */
void doors_shut(Doors *doors);
/* Closes the connections, none of which may still be with a lane. Accepts NULL. */
void doors_free(Doors *doors);

/* The address that it was asked to listen on. */
const char *doors_url(const Doors *doors);
/* One without HTTPS, for commands on this machine. */
const char *doors_local_url(const Doors *doors);
