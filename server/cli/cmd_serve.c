#include "cli/shared/data_folder.h"
#include "cli/shared/serving.h"

#include <unistd.h>

enum { MAX_CONNECTIONS = 1000000, MAX_IDLE_SECONDS = 3600, MAX_RATE = 100000000, MAX_HOURS = 24 * 366 };

static bool check_numbers(const ServerOptions *options, GError **error) {
    const Limits *limits = &options->limits;
    return cli_check_range("--port", options->port, 0, 65535, error) &&
           cli_check_range("--max-connections", limits->connections, 1, MAX_CONNECTIONS, error) &&
           cli_check_range("--idle-seconds", limits->idle_seconds, 1, MAX_IDLE_SECONDS, error) &&
           cli_check_range("--enrolment-rate", limits->enrolments, 1, MAX_RATE, error) &&
           cli_check_range("--wrong-passwords", limits->wrong_passwords, 1, MAX_RATE, error) &&
           cli_check_range("--backup-hours", options->backups.hours, 0.0001, MAX_HOURS, error) &&
           cli_check_range("--keep-backups", options->backups.kept, 1, INT_MAX, error);
}

#define USUALLY(value) " (default: " G_STRINGIFY(value) ")"

static bool run(Cli *cli, GError **error) {
    g_autofree char *folder = NULL, *host = NULL, *url = NULL, *certificate = NULL, *key = NULL,
                    *backups = NULL;
    g_auto(GStrv) proxies = NULL;
    gboolean log_requests = false;
    ServerOptions options = {
        .port = DEFAULT_PORT,
        .limits = {NULL, DEFAULT_CONNECTIONS, DEFAULT_IDLE_SECONDS, DEFAULT_ENROLMENTS,
                   DEFAULT_WRONG_PASSWORDS},
        .backups = {NULL, DEFAULT_BACKUP_HOURS, DEFAULT_BACKUPS_KEPT},
    };
    const GOptionEntry entries[] = {
        {"host", 0, 0, G_OPTION_ARG_FILENAME, &host, "The address to listen on (default: 127.0.0.1)", "H"},
        {"port", 0, 0, G_OPTION_ARG_INT, &options.port, "The port, or 0 for any" USUALLY(DEFAULT_PORT), "P"},
        {"url", 0, 0, G_OPTION_ARG_FILENAME, &url, "The public address, with any path prefix", "URL"},
        {"proxy", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &proxies,
         "Believe X-Forwarded-For from this address or network; can be repeated", "ADDRESS"},
        {"certificate", 0, 0, G_OPTION_ARG_FILENAME, &certificate,
         "Speak HTTPS with this PEM certificate chain", "FILE"},
        {"key", 0, 0, G_OPTION_ARG_FILENAME, &key, "The certificate's private key", "FILE"},
        {"backups", 0, 0, G_OPTION_ARG_FILENAME, &backups, "Make backups in this folder", "DIR"},
        {"backup-hours", 0, 0, G_OPTION_ARG_DOUBLE, &options.backups.hours,
         "Hours between backups" USUALLY(DEFAULT_BACKUP_HOURS), "H"},
        {"keep-backups", 0, 0, G_OPTION_ARG_INT, &options.backups.kept,
         "How many to keep" USUALLY(DEFAULT_BACKUPS_KEPT), "N"},
        {"enrolment-rate", 0, 0, G_OPTION_ARG_INT, &options.limits.enrolments,
         "New participants an hour from one address" USUALLY(DEFAULT_ENROLMENTS), "N"},
        {"wrong-passwords", 0, 0, G_OPTION_ARG_INT, &options.limits.wrong_passwords,
         "Wrong tries a minute for one name from one address" USUALLY(DEFAULT_WRONG_PASSWORDS), "N"},
        {"max-connections", 0, 0, G_OPTION_ARG_INT, &options.limits.connections,
         "Connections at once" USUALLY(DEFAULT_CONNECTIONS), "N"},
        {"idle-seconds", 0, 0, G_OPTION_ARG_INT, &options.limits.idle_seconds,
         "Close a connection that is silent for this long" USUALLY(DEFAULT_IDLE_SECONDS), "S"},
        {"log-requests", 0, 0, G_OPTION_ARG_NONE, &log_requests, "Log each request's route, status and time",
         NULL},
        {0},
    };
    data_folder_add_option(cli, &folder);
    if (!cli_parse(cli, entries, error) || !check_numbers(&options, error))
        return false;
    if (!certificate != !key)
        return tercet_fail(error, TERCET_ERROR_USAGE, "HTTPS needs both --certificate and --key");
    if (!backups &&
        (options.backups.hours != DEFAULT_BACKUP_HOURS || options.backups.kept != DEFAULT_BACKUPS_KEPT))
        return tercet_fail(error, TERCET_ERROR_USAGE, "say where the backups go with --backups");
    options.data = data_folder_or_default(folder);
    options.host = host;
    options.study_files = cli->args;
    options.public_url = url;
    options.certificate = certificate;
    options.key = key;
    options.limits.proxies = proxies;
    options.backups.folder = backups;
    options.log_requests = log_requests;
    Server *server = server_start(&options, error);
    /* What is not a terminal is probably a log. */
    return server && serving_run(cli, server, isatty(STDOUT_FILENO) ? NULL : options.data);
}

const Command command_serve = {
    .name = "serve",
    .arguments = "[STUDY...]",
    .max_args = SIZE_MAX,
    .summary = "Serve studies to participants, and the dashboard to you",
    .details =
        "Serves the study files given, and every study that is already in the data folder.\n"
        "SALMON's and NEXT's init.yaml work too, each followed by its ZIP of targets if it has one.\n"
        "Only this machine can connect unless --host is given, such as 0.0.0.0.\n\n"
        "Example: tercet serve my-study/study.yaml --data my-data\n"
        "Behind a proxy: tercet serve --url https://lab.example.org --proxy 127.0.0.1 --backups backups\n",
    .group = GROUP_STUDY,
    .run = run,
};
