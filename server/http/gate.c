#include "http/gate.h"

#include "http/address.h"
#include "system/log.h"

#include <sodium.h>
#include <stdatomic.h>
#include <sys/resource.h>

/* Addresses share these counters by their hash, so memory does not grow with their number. */
enum { SLOTS = 1 << 16 };
enum { SPARE_FILES = 128 + GATE_SURPLUS, SURPLUS_SECONDS = 2 };

struct Gate {
    Limits limits;
    GArray *proxies; /* of Network */
    unsigned char key[crypto_shorthash_KEYBYTES];
    atomic_int connections, surplus, connections_from[SLOTS];
    int64_t paid_off_at[SLOTS]; /* when an address will have its whole allowance of enrolments again */
    _Atomic int64_t crowded_quiet, enrolments_quiet, undeclared_quiet;
};

/* One connection in two may have a file open as well. */
static int affordable_connections(int wanted) {
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = MAX(files.rlim_cur, MIN(files.rlim_max, 2 * (rlim_t)wanted + SPARE_FILES));
    setrlimit(RLIMIT_NOFILE, &files);
    const rlim_t usable = CLAMP(files.rlim_cur, 256, INT_MAX) - SPARE_FILES;
    return MIN(wanted, (int)(usable * 2 / 3));
}

static int or_default(int given, int usual) {
    return given ? given : usual;
}

Gate *gate_new(const Limits *limits, GError **error) {
    g_autoptr(GArray) proxies = g_array_new(false, false, sizeof(Network));
    for (char **text = limits->proxies; text && *text; text++) {
        Network network;
        if (!network_parse(*text, &network, error))
            return NULL;
        g_array_append_val(proxies, network);
    }
    Gate *gate = g_new0(Gate, 1);
    gate->proxies = g_steal_pointer(&proxies);
    gate->limits = (Limits){
        .connections = affordable_connections(or_default(limits->connections, DEFAULT_CONNECTIONS)),
        .idle_seconds = or_default(limits->idle_seconds, DEFAULT_IDLE_SECONDS),
        .enrolments = or_default(limits->enrolments, DEFAULT_ENROLMENTS),
        .wrong_passwords = or_default(limits->wrong_passwords, DEFAULT_WRONG_PASSWORDS),
    };
    crypto_shorthash_keygen(gate->key);
    return gate;
}

void gate_free(Gate *gate) {
    if (gate)
        g_array_unref(gate->proxies);
    g_free(gate);
}

const Limits *gate_limits(const Gate *gate) {
    return &gate->limits;
}

static uint64_t hash_of(const Gate *gate, Address address) {
    const Address subscriber = address_of_subscriber(address);
    uint64_t hash;
    crypto_shorthash((unsigned char *)&hash, subscriber.s6_addr, sizeof subscriber, gate->key);
    return hash;
}

static bool is_proxy(const Gate *gate, Address address) {
    for (size_t i = 0; i < gate->proxies->len; i++)
        if (network_has(g_array_index(gate->proxies, Network, i), address))
            return true;
    return false;
}

static Address peer_of(struct MHD_Connection *connection) {
    return address_of_socket(
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr);
}

/* A proxy, declared or on localhost, speaks for everybody. Any other address can take half. */
static bool has_room(const Gate *gate, Address peer) {
    Address localhost;
    address_parse("127.0.0.1", &localhost);
    return gate->connections < gate->limits.connections &&
           (2 * gate->connections_from[hash_of(gate, peer) % SLOTS] < gate->limits.connections ||
            is_proxy(gate, peer) || IN6_ARE_ADDR_EQUAL(&peer, &localhost) || IN6_IS_ADDR_LOOPBACK(&peer));
}

enum MHD_Result gate_accept(void *user, const struct sockaddr *peer, G_GNUC_UNUSED socklen_t size) {
    const Gate *gate = user;
    return gate->surplus < GATE_SURPLUS || has_room(gate, address_of_socket(peer)) ? MHD_YES : MHD_NO;
}

/* A connection's context is its address's counter, or NULL if it is surplus. */
void gate_notify(void *user, struct MHD_Connection *connection, void **context,
                 enum MHD_ConnectionNotificationCode event) {
    Gate *gate = user;
    const bool starts = event == MHD_CONNECTION_NOTIFY_STARTED;
    if (starts && has_room(gate, peer_of(connection))) {
        *context = &gate->connections_from[hash_of(gate, peer_of(connection)) % SLOTS];
    } else if (starts) {
        MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, (unsigned)SURPLUS_SECONDS);
        log_seldom(&gate->crowded_quiet, "connections are being refused; see --max-connections");
    }
    const int step = starts ? 1 : -1;
    atomic_int *from_address = *context;
    *(from_address ? &gate->connections : &gate->surplus) += step;
    if (from_address)
        *from_address += step;
}

bool gate_is_surplus(struct MHD_Connection *connection) {
    return !MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

int gate_connections(const Gate *gate) {
    return gate->connections;
}

typedef struct {
    GString *hops; /* all X-Forwarded-For lines, each after a comma */
    bool forwarded;
} Trail;

static enum MHD_Result follow_header(void *user, G_GNUC_UNUSED enum MHD_ValueKind kind, const char *key,
                                     const char *value) {
    Trail *trail = user;
    g_autofree char *name = g_ascii_strdown(key, -1);
    trail->forwarded |=
        strstr(name, "forwarded") || g_str_equal(name, "x-real-ip") || g_str_equal(name, "via");
    if (value && g_str_equal(name, "x-forwarded-for"))
        g_string_append(g_string_append_c(trail->hops, ','), value);
    return MHD_YES;
}

/* Each proxy appends the address that it saw, so all before the last declared one's entry may be made up. */
static Address find_client(Gate *gate, struct MHD_Connection *connection, bool *forwarded) {
    g_autoptr(GString) hops = g_string_new(NULL);
    Trail trail = {hops, false};
    MHD_get_connection_values(connection, MHD_HEADER_KIND, follow_header, &trail);
    *forwarded = trail.forwarded;
    Address client = peer_of(connection), before;
    if (trail.forwarded && address_is_loopback(client) && !is_proxy(gate, client))
        log_seldom(
            &gate->undeclared_quiet,
            "a proxy on this machine is not declared with --proxy, so all its visitors share one limit");
    for (char *comma;
         is_proxy(gate, client) && (comma = strrchr(hops->str, ',')) && address_parse(comma + 1, &before);
         *comma = '\0')
        client = before;
    return client;
}

uint64_t gate_client(Gate *gate, struct MHD_Connection *connection) {
    bool forwarded;
    return hash_of(gate, find_client(gate, connection, &forwarded));
}

bool gate_enrol(Gate *gate, struct MHD_Connection *connection, GError **error) {
    bool forwarded;
    const Address client = find_client(gate, connection, &forwarded);
    if (!forwarded && address_is_loopback(client))
        return true;
    int64_t *paid_off_at = &gate->paid_off_at[hash_of(gate, client) % SLOTS];
    const int64_t now = g_get_monotonic_time(),
                  next = MAX(*paid_off_at, now) + G_TIME_SPAN_HOUR / gate->limits.enrolments;
    if (next <= now + G_TIME_SPAN_HOUR) {
        *paid_off_at = next;
        return true;
    }
    log_seldom(&gate->enrolments_quiet,
               "new participants from one address are being refused; see --enrolment-rate");
    return tercet_fail(
        error, TERCET_ERROR_BUSY,
        "too many people have started from your network (the limit is %d an hour); try again in "
        "%ld seconds",
        gate->limits.enrolments, (next - now - G_TIME_SPAN_HOUR) / G_USEC_PER_SEC + 1);
}
