#include "cli/shared/data_folder.h"
#include "http/server.h"
#include "rehearsal/api.h"
#include "store/folder.h"
#include "worker/erase.h"

#include <unistd.h>

static json_t *ask_server(const Api *api, const char *study, const char *name, GError **error) {
    g_autofree char *escaped = g_uri_escape_string(study, NULL, false),
                    *route = g_strdup_printf("/api/studies/%s/erasure", escaped);
    g_autoptr(json_t) body = json_pack("{s:s}", "participant", name);
    g_auto(ApiCall) call = api_call_new(api);
    api_call_prepare(&call, "POST", route, api->admin_token, body);
    return api_call_reply(&call, curl_easy_perform(call.curl), error);
}

/* The jobs belong to the server, if there is one. */
static json_t *erase(Store *store, const char *study, const char *name, GError **error) {
    const char *data = store_folder(store);
    g_autofree char *url = NULL, *token = NULL;
    if (server_find(data, &url, &token))
        return ask_server(&(Api){url, token}, study, name, error);
    const int claim = folder_claim_whole(data, error);
    if (claim < 0)
        return NULL;
    Runner *runner = runner_start(data, error);
    json_t *erased = runner ? erase_participant(store, runner, study, name, error) : NULL;
    runner_free(runner);
    close(claim);
    return erased;
}

static bool run(Cli *cli, GError **error) {
    g_autofree char *folder = NULL, *given = NULL;
    gboolean sure = false;
    const GOptionEntry entries[] = {
        {"yes", 0, 0, G_OPTION_ARG_NONE, &sure, "Confirm it", NULL},
        {0},
    };
    data_folder_add_option(cli, &folder);
    data_folder_add_study_option(cli, &given);
    if (!cli_parse(cli, entries, error))
        return false;
    if (!sure)
        return tercet_fail(error, TERCET_ERROR_USAGE,
                           "this removes the participant, their answers, and the study's saved analyses of "
                           "answers. It cannot be undone; add --yes to go ahead");
    g_autoptr(Store) store = store_open(data_folder_or_default(folder), STORE_WRITE, error);
    g_autofree char *study = store ? data_folder_study(store, given, false, error) : NULL;
    json_t *erased = study ? erase(store, study, cli->args[0], error) : NULL;
    if (!erased)
        return false;
    cli_say(
        cli,
        "Erased the participant from \"%s\". Answers removed: %lld; analyses and other jobs removed: %lld.\n"
        "Backups and exports made before now still have them.\n",
        study, json_integer_at(erased, "answers"), json_integer_at(erased, "jobs"));
    return cli_result(cli, erased);
}

const Command command_erase = {
    .name = "erase",
    .arguments = "PARTICIPANT --yes",
    .min_args = 1,
    .max_args = 1,
    .summary = "Erase one participant for good, with the results that came from their answers",
    .details = "PARTICIPANT is their id, as in participants.csv. The server can be running.\n\n"
               "Example: tercet erase p17 --study shapes --data my-data --yes\n",
    .group = GROUP_DATA,
    .run = run,
};
