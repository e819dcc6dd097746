/* The server: one data folder, any number of studies. */
#pragma once
#include "base/error.h"
#include "base/json.h"
#include "http/gate.h"
#include "worker/schedule.h"

#define DEFAULT_PORT 8421

typedef struct {
    const char *data;       /* the folder, which is made if it is absent */
    const char *host;       /* NULL for 127.0.0.1 */
    int port;               /* 0 for any free one */
    char **study_files;     /* to apply first; ends with NULL, or is NULL */
    const char *public_url; /* for the links, with any path prefix; NULL for the address that it listens on */
    const char *certificate, *key; /* PEM files, for HTTPS; or NULL */
    Limits limits;
    BackupPlan backups; /* none if its folder is NULL */
    bool log_requests;
    bool rehearses; /* only simulated participants will come, and they meet no CAPTCHA */
} ServerOptions;

typedef struct Server Server;

/* Serves from its own threads. Fails if another server has the folder. */
Server *server_start(const ServerOptions *options, GError **error);
/* Answers the requests that are under way, and frees the server. Accepts NULL. */
void server_stop(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_stop)

/* Where this machine reaches it without HTTPS, such as http://127.0.0.1:8421. */
const char *server_url(const Server *server);
/* An admin token that lasts as long as this server. */
const char *server_admin_token(const Server *server);
/* How things stood at the start: {url, dashboard, setup_link, studies: [{name, link, ...}], notes:
 * [sentence]}. `setup_link` is null once there is a password. Borrowed. */
json_t *server_describe(const Server *server);

/* Whether a server is running on that data folder. If so, sets both; free them with g_free. */
bool server_find(const char *data, char **url, char **admin_token);
