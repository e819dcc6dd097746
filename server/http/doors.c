#include "http/doors.h"

#include "http/certificate.h"
#include "http/listener.h"
#include "http/router.h"
#include "http/tls_traffic.h"
#include "system/thread.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#define TLS_PRIORITIES "NORMAL:-VERS-TLS1.1:-VERS-TLS1.0"

/* A connection keeps the memory for its headers for as long as it is open, and libmicrohttpd has one size for
 * each daemon. So the first connections get room for the 8 KB of cookies that a university's domain can send,
 * and a crowd beyond them goes to a second daemon. */
enum { ROOMY, LEAN, DAEMON_COUNT };
enum { ROOMY_CONNECTIONS = 1500, ROOMY_BYTES = 24 << 10, LEAN_BYTES = 10 << 10 };
enum { ACCEPTS_IN_A_ROW = 64 };
/* While a TLS handshake waits for its peer, libmicrohttpd asks to be run again at once, which would take a
 * whole core. So after some rounds in which nothing has happened, it waits for news like the rest. */
enum { IDLE_ROUNDS = 8, IDLE_REST_MS = 100 };

typedef struct {
    int listener; /* -1 if it is not in use */
    char *url;
    Certificate *certificate; /* or NULL */
    Gate *gate;
    struct MHD_Daemon *daemons[DAEMON_COUNT];
} Door;

/* With HTTPS there is a second door, on loopback, for commands: the certificate is not for that address. */
enum { DOOR_MAIN, DOOR_LOCAL, DOOR_COUNT };

struct Doors {
    Door at[DOOR_COUNT];
    size_t count;
    atomic_bool shut, stop;
    Bell bell;
    pthread_t thread;
    bool started;
};

Doors *doors_open(const ServerOptions *options, GError **error) {
    const bool https = options->certificate;
    Doors *doors = g_new(Doors, 1);
    *doors = (Doors){
        {{.listener = -1}, {.listener = -1}}, 1 + https, .bell = {eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)}};
    Door *door = &doors->at[DOOR_MAIN], *local = &doors->at[DOOR_LOCAL];
    if (!https || ((door->certificate = certificate_open(options->certificate, options->key, error)) &&
                   (local->listener = listener_open("127.0.0.1", 0, false, &local->url, error)) >= 0))
        door->listener = listener_open(options->host ? options->host : "127.0.0.1", options->port, https,
                                       &door->url, error);
    if (door->listener < 0)
        g_clear_pointer(&doors, doors_free);
    return doors;
}

static void notice_connection(void *user, struct MHD_Connection *connection, void **context,
                              enum MHD_ConnectionNotificationCode event) {
    const Door *door = user;
    if (door->certificate && event == MHD_CONNECTION_NOTIFY_STARTED) {
        certificate_offer(door->certificate, connection);
        tls_traffic_watch(connection);
    }
    gate_notify(door->gate, connection, context, event);
}

/* The daemons have no thread of their own, in which libmicrohttpd 0.9.75's epoll mode would stall once 128
 * connections are ready together. The gate refuses connections, so their own limit is never reached. */
static struct MHD_Daemon *start_daemon(Door *door, Service *service, size_t connection_bytes) {
    const Certificate *certificate = door->certificate;
    const Limits *limits = gate_limits(service->gate);
    const struct MHD_OptionItem tls[] = {
        {certificate ? MHD_OPTION_HTTPS_MEM_KEY : MHD_OPTION_END, 0,
         certificate ? certificate_key_text(certificate) : NULL},
        {MHD_OPTION_HTTPS_MEM_CERT, 0, certificate ? certificate_chain_text(certificate) : NULL},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, TLS_PRIORITIES},
        {MHD_OPTION_END, 0, NULL},
    };
    return MHD_start_daemon(MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME |
                                MHD_USE_TURBO | (certificate ? MHD_USE_TLS : 0),
                            0, gate_accept, service->gate, router_handle, service,
                            MHD_OPTION_NOTIFY_COMPLETED, router_finish, service, MHD_OPTION_NOTIFY_CONNECTION,
                            notice_connection, door, MHD_OPTION_CONNECTION_LIMIT,
                            (unsigned)limits->connections + 2 * GATE_SURPLUS, MHD_OPTION_CONNECTION_TIMEOUT,
                            (unsigned)limits->idle_seconds, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
                            connection_bytes, MHD_OPTION_ARRAY, tls, MHD_OPTION_END);
}

static void let_in(const Door *door) {
    for (int i = 0; i < ACCEPTS_IN_A_ROW; i++) {
        struct sockaddr_storage peer;
        socklen_t size = sizeof peer;
        const int socket =
            accept4(door->listener, (struct sockaddr *)&peer, &size, SOCK_CLOEXEC | SOCK_NONBLOCK);
        if (socket < 0) {
            if (errno != EAGAIN && errno != ECONNABORTED)
                g_usleep(1000); /* out of files or memory, while the listener stays ready */
            return;
        }
        const unsigned roomy =
            MHD_get_daemon_info(door->daemons[ROOMY], MHD_DAEMON_INFO_CURRENT_CONNECTIONS)->num_connections;
        /* It closes a socket that it does not take. */
        MHD_add_connection(door->daemons[roomy < ROOMY_CONNECTIONS ? ROOMY : LEAN], socket,
                           (struct sockaddr *)&peer, size);
    }
}

static void *attend(void *argument) {
    Doors *doors = argument;
    for (int idle_rounds = 0; !doors->stop;) {
        /* The listeners, then the daemons, then the bell. */
        struct pollfd waits[DOOR_COUNT * (1 + DAEMON_COUNT) + 1];
        size_t count = 0;
        MHD_UNSIGNED_LONG_LONG rest_ms = INT_MAX, due_ms;
        for (size_t i = 0; i < doors->count; i++)
            waits[count++] = (struct pollfd){.fd = doors->shut ? -1 : doors->at[i].listener, POLLIN};
        for (size_t i = 0; i < doors->count * DAEMON_COUNT; i++) {
            const Door *door = &doors->at[i / DAEMON_COUNT];
            struct MHD_Daemon *daemon = door->daemons[i % DAEMON_COUNT];
            MHD_run(daemon);
            if (tls_traffic_moved())
                idle_rounds = 0;
            const unsigned least_ms = door->certificate && idle_rounds == IDLE_ROUNDS ? IDLE_REST_MS : 0;
            if (MHD_get_timeout(daemon, &due_ms) == MHD_YES)
                rest_ms = MIN(rest_ms, MAX(due_ms, least_ms));
            waits[count++] = (struct pollfd){
                .fd = MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN};
        }
        waits[count++] = (struct pollfd){.fd = doors->bell.descriptor, POLLIN};
        idle_rounds = poll(waits, count, (int)rest_ms) > 0 ? 0 : MIN(idle_rounds + 1, IDLE_ROUNDS);
        if (waits[count - 1].revents)
            bell_silence(&doors->bell);
        for (size_t i = 0; i < doors->count && !doors->shut; i++)
            if (waits[i].revents)
                let_in(&doors->at[i]);
    }
    return NULL;
}

bool doors_start(Doors *doors, Service *service, GError **error) {
    service->bell = &doors->bell;
    for (Door *door = doors->at; door < doors->at + doors->count; door++) {
        door->gate = service->gate;
        if (doors->bell.descriptor < 0 ||
            !(door->daemons[ROOMY] = start_daemon(door, service, ROOMY_BYTES)) ||
            !(door->daemons[LEAN] = start_daemon(door, service, LEAN_BYTES)))
            return tercet_fail(error, TERCET_ERROR_STORE, "the HTTP server could not start");
    }
    return doors->started = thread_start(&doors->thread, "http", attend, doors, error);
}

void doors_shut(Doors *doors) {
    if (doors)
        doors->shut = true;
}

void doors_free(Doors *doors) {
    if (!doors)
        return;
    doors->stop = true;
    bell_ring(&doors->bell);
    if (doors->started)
        pthread_join(doors->thread, NULL);
    for (Door *door = doors->at; door < doors->at + doors->count; door++) {
        for (size_t i = 0; i < DAEMON_COUNT; i++)
            g_clear_pointer(&door->daemons[i], MHD_stop_daemon);
        if (door->listener >= 0)
            close(door->listener);
        g_free(door->url);
        certificate_free(door->certificate);
    }
    if (doors->bell.descriptor >= 0)
        close(doors->bell.descriptor);
    g_free(doors);
}

const char *doors_url(const Doors *doors) {
    return doors->at[DOOR_MAIN].url;
}

const char *doors_local_url(const Doors *doors) {
    return doors->at[doors->count - 1].url;
}
