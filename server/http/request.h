/* A request on its way through the server, as handlers see it. */
#pragma once
#include "base/json.h"
#include "http/bell.h"
#include "http/gate.h"
#include "io/output.h"
#include "store/members.h"
#include "system/secret.h"
#include "worker/forecaster.h"
#include "worker/monitor.h"
#include "worker/runner.h"
#include "worker/schedule.h"

#include <microhttpd.h>

/* Where a handler runs. Nothing that can wait runs on the HTTP thread. */
typedef enum {
    LANE_WRITE,    /* inside the writer's transaction; the reply waits for the commit */
    LANE_QUICK,    /* short reads */
    LANE_EXPORT,   /* long reads */
    LANE_PASSWORD, /* hashing takes 64 MB, so one at a time */
    LANE_REMOTE,   /* waits for another server */
    LANE_PICTURE,  /* decodes large pictures, so one at a time */
    LANE_COUNT,
    LANE_NONE = LANE_COUNT, /* on the HTTP thread, with no store */
} LaneName;

typedef struct Meter Meter;
typedef struct Memos Memos;

/* What all requests share. */
typedef struct {
    char *folder;
    Catalog *catalog;
    Lane *lanes[LANE_COUNT];
    Live *live;
    Forecaster *forecaster;
    Monitor *monitor;
    Memos *memos;
    Runner *runner;
    Schedule *backups; /* or NULL */
    Gate *gate;
    Meter *meter;
    char *prefix;       /* of the public address, such as /lab; or NULL */
    bool https;         /* the public address has it */
    Hex128 local_token; /* for commands that can read the data folder */
    char *given_token;  /* TERCET_ADMIN_TOKEN, or NULL */
    Hex128 setup_token; /* makes the first administrator */
    Hex128 assets_tag;  /* changes with the embedded files */
    GHashTable
        *wrong_passwords; /* this minute's count for each address and name; for the password lane alone */
    int64_t wrong_passwords_until;
    Bell *bell;
    atomic_int requests;      /* under way */
    atomic_size_t held_bytes; /* of their bodies */
} Service;

typedef struct Request Request;

/* Sets a reply and returns true, or sets an error, which becomes the reply. */
typedef bool Handler(Request *request, GError **error);

/* Who may call a route. To anybody else, a study or a job is answered as if it did not exist. */
typedef enum {
    ACCESS_ANYONE,
    ACCESS_PARTICIPANT, /* the handler opens the visit that the bearer's token names */
    ACCESS_SIGNED_IN,
    ACCESS_MEMBER, /* of the study that the first star names; perhaps a read-only one */
    ACCESS_OWNER,
    ACCESS_JOB_MEMBER, /* the maker of the job that the first star names, or a member of its study */
    ACCESS_JOB_OWNER,
    ACCESS_ADMIN,
} Access;

/* The `change` of a POST that only computes something, or that writes to the log itself. */
#define NOT_LOGGED ""

typedef struct {
    const char *method;
    const char *path; /* each * is one segment; a final ** is the rest */
    Access access;
    LaneName lane; /* not LANE_NONE, unless anyone may call it */
    Handler *handler;
    size_t max_body; /* 0 if it takes none */
    /* What the change log says once the handler has succeeded, as in "Ada reopened the study". Each route
     * that needs a sign-in and is no GET has one. On LANE_WRITE the entry is part of the handler's
     * transaction. */
    const char *change;
    /* The body is a file. The handler is called before any of it is read, then with each piece in `upload`,
     * and replies at STAGE_WHOLE. */
    bool upload;
    bool salmon; /* takes HTTP Basic too; without a star, its study is the one at the root */
} Route;

typedef struct {
    bool administrator;
    Actor actor; /* give it to any writing connection that a handler opens itself */
} Caller;

struct Request {
    Job job;
    Service *service;
    struct MHD_Connection *connection;
    const Route *route;
    char *captures[2];  /* what the path's stars matched */
    Caller caller;      /* on a route that needs a sign-in */
    const Study *study; /* on a route for members or owners, or for a job that has a study */
    Membership membership;
    char *detail;
    GString *upload;
    size_t received, held;
    int64_t began_at; /* on the monotonic clock */
    enum { STAGE_RECEIVING, STAGE_ADMITTING, STAGE_WHOLE } stage;
    Output *spool; /* the file that is being uploaded */
    Hex128 spool_name;
    json_t *body; /* an object, if the route takes a body */
    Store *store; /* the lane's connection, while the handler runs */
    unsigned status;
    struct MHD_Response *response;
};

/* NULL if absent. */
const char *request_header(const Request *request, const char *name);
const char *request_query(const Request *request, const char *name);
/* Its Content-Length, or 0. */
uint64_t request_announced_size(const Request *request);
/* What follows "Authorization: Bearer ", or "". */
const char *request_bearer(const Request *request);

/* The body's member of that name. NULL unless it is text. */
const char *request_text(const Request *request, const char *name, GError **error);

/* Runs a function on the writing connection, for the caller. From any other lane it waits for the commit. */
G_GNUC_WARN_UNUSED_RESULT bool request_write(Request *request, void (*write)(Store *store, void *user),
                                             void *user, GError **error);

/* On a route that anyone may call: the study named by the path's first star. */
const Study *request_study(const Request *request, GError **error);

/* Adds particulars to the route's entry in the change log. They are kept for good, so no secret and no
 * participant's id belongs in them. */
void request_detail(Request *request, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets the error for a caller who is known but has not the right, and returns false. */
bool request_forbid(GError **error, const char *message);

/* Each reply function replaces any earlier reply, takes over what it is given, and returns true. */
bool reply_response(Request *request, unsigned status, const char *type, struct MHD_Response *response);
bool reply_json(Request *request, json_t *body);
bool reply_generated(Request *request, unsigned status, const char *type, GString *body);
bool reply_file(Request *request, const char *type, int descriptor);
bool reply_redirect(Request *request, const char *address);
bool reply_problem(Request *request, unsigned status, const char *message);
/* The one place that maps errors to statuses. */
bool reply_error(Request *request, const GError *error);
void reply_header(Request *request, const char *name, const char *value);
