#include "cli/cli.h"
#include "cli/shared/serving.h"
#include "http/server.h"
#include "rehearsal/example.h"
#include "rehearsal/rehearsal.h"

/* A visit takes two minutes, so the rehearsal needs many people. */
static const Example demo = {
    .name = "demo", .triplets = 25, .validation = 5, .practice = 1, .checks = 2, .pairs = 10};
enum { REHEARSAL_PARTICIPANTS = 300 };

static bool rehearse_once(const Cli *cli, Server *server, const char *folder, GError **error) {
    const Api api = {server_url(server), server_admin_token(server)};
    g_autoptr(json_t) before = rehearsal_status(&api, demo.name, error);
    if (!before)
        return false;
    if (json_integer_at(before, "answers") > 0)
        return true;
    g_autofree char *truth = g_build_filename(folder, EXAMPLE_TRUTH_FILE, NULL);
    g_autofree char *study_file = g_build_filename(folder, EXAMPLE_STUDY_FILE, NULL);
    const Rehearsal rehearsal = {.study = demo.name,
                                 .study_file = study_file,
                                 .participants = REHEARSAL_PARTICIPANTS,
                                 .seed = 1,
                                 .truth_file = truth};
    g_autoptr(json_t) after = rehearsal_run(&api, &rehearsal, error);
    if (after)
        cli_say(cli, "Rehearsed with %d simulated participants, so the dashboard has a map to show.\n",
                REHEARSAL_PARTICIPANTS);
    return after != NULL;
}

static bool run(Cli *cli, GError **error) {
    g_autofree char *data = NULL;
    int port = DEFAULT_PORT;
    const GOptionEntry options[] = {
        {"data", 0, 0, G_OPTION_ARG_FILENAME, &data, "The data folder (default: tercet-demo)", "DIR"},
        {"port", 0, 0, G_OPTION_ARG_INT, &port,
         "The port, or 0 for any free one (default: " G_STRINGIFY(DEFAULT_PORT) ")", "P"},
        {0},
    };
    if (!cli_parse(cli, options, error) || !cli_check_range("--port", port, 0, 65535, error))
        return false;
    if (!data)
        data = g_strdup("tercet-demo");
    g_autofree char *folder = g_build_filename(data, "demo-study", NULL);
    g_autofree char *study_file = g_build_filename(folder, EXAMPLE_STUDY_FILE, NULL);
    if (g_mkdir_with_parents(data, 0700) != 0)
        return tercet_fail(error, TERCET_ERROR_STORE, "cannot make the folder %s: %s", data,
                           g_strerror(errno));
    if (!g_file_test(study_file, G_FILE_TEST_EXISTS) && !example_write(folder, &demo, error))
        return false;

    Server *server = server_start(
        &(ServerOptions){.data = data, .port = port, .study_files = (char *[]){study_file, NULL}}, error);
    if (!server)
        return false;
    if (rehearse_once(cli, server, folder, error))
        return serving_run(cli, server, NULL);
    server_stop(server);
    return false;
}

const Command command_demo = {
    .name = "demo",
    .arguments = "",
    .summary = "Serve a small example study",
    .details = "Draws a study of creatures in the data folder, unless it is there already, and serves it on\n"
               "127.0.0.1. It comes with a rehearsal's answers, which are labelled as simulated.\n",
    .group = GROUP_STUDY,
    .run = run,
};
