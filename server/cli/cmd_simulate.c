#include "cli/shared/data_folder.h"
#include "http/server.h"
#include "rehearsal/rehearsal.h"
#include "store/folder.h"
#include "study/kept.h"

enum { MAX_PARTICIPANTS = 100000, MAX_TRUE_DIMS = 100 };

static json_t *rehearse_on_own_server(const char *data, const Rehearsal *rehearsal, GError **error) {
    const ServerOptions options = {
        .data = data, .study_files = (char *[]){(char *)rehearsal->study_file, NULL}, .rehearses = true};
    Server *server = server_start(&options, error);
    if (!server)
        return NULL;
    json_t *status = rehearsal_run(&(Api){server_url(server), server_admin_token(server)}, rehearsal, error);
    server_stop(server);
    return status;
}

static json_t *rehearse_in_folder(const char *data, const Rehearsal *rehearsal, GError **error) {
    g_autofree char *url = NULL, *admin_token = NULL;
    return server_find(data, &url, &admin_token) ? rehearsal_run(&(Api){url, admin_token}, rehearsal, error)
                                                 : rehearse_on_own_server(data, rehearsal, error);
}

static json_t *rehearse_and_discard(const Rehearsal *rehearsal, GError **error) {
    g_auto(ScratchFolder) data = g_dir_make_tmp("tercet-XXXXXX", error);
    return data ? rehearse_on_own_server(data, rehearsal, error) : NULL;
}

static const struct {
    const char *key, *label;
} measures[] = {
    {"test_accuracy", "Held-out accuracy"},
    {"expected_accuracy", "Accuracy to expect on a typical person's answers to random questions"},
    {"true_accuracy", "The same for the true space, which no map can beat"},
    {"agreement", "Agreement on the validation trials"},
    {"procrustes_r2", "Procrustes r² with the true space"},
    {"quality_correlation", "Rank correlation with the true quality"},
};

static void say_learning(const Cli *cli, const json_t *rules) {
    size_t i, k;
    const json_t *rule, *row;
    json_array_foreach(rules, i, rule) {
        const char *condition = json_text_at(rule, "condition");
        cli_say(cli, "\nCategories%s%s: %lld of %lld learned\n", *condition ? ", condition " : "", condition,
                json_integer_at(rule, "learned"), json_integer_at(rule, "participants"));
        json_array_foreach(json_object_get(rule, "accuracy"), k, row) {
            cli_say(cli, "  %.3f  Accuracy in %s, trials %lld to %lld\n",
                    json_number_value(json_object_get(row, "accuracy")), json_text_at(row, "phase"),
                    json_integer_at(row, "first"), json_integer_at(row, "last"));
        }
    }
}

static bool report(const Cli *cli, const json_t *status) {
    json_t *result = json_pack(
        "{s:O?, s:O?, s:O?, s:O?, s:O?, s:O?}", "study", json_object_get(status, "name"), "participants",
        json_object_get(status, "participants"), "answers", json_object_get(status, "answers"), "excluded",
        json_object_get(status, "excluded"), "guessers", json_object_get(status, "guessers"), "questions",
        json_object_get(status, "questions"));
    cli_say(cli,
            "%lld simulated participants gave %lld answers.\n%lld guessed, and the rules excluded %lld.\n",
            json_integer_at(status, "participants"), json_integer_at(status, "answers"),
            json_integer_at(status, "guessers"), json_integer_at(status, "excluded"));
    json_object_set(result, "finished", json_object_get(status, "finished"));
    if (json_integer_at(status, "finished") < json_integer_at(status, "participants"))
        cli_say(cli, "%lld finished; the others were screened out.\n", json_integer_at(status, "finished"));
    size_t i;
    json_t *question;
    json_array_foreach(json_object_get(status, "questions"), i, question) {
        const char *condition = json_text_at(question, "condition");
        cli_say(cli, "\nTask %s%s%s: %lld answers used\n", json_text_at(question, "task"),
                *condition ? ", condition " : "", condition, json_integer_at(question, "used"));
        if (json_integer_at(question, "adaptive"))
            cli_say(cli, "  %lld of them were chosen adaptively\n", json_integer_at(question, "adaptive"));
        if (json_text_at(question, "note"))
            cli_say(cli, "  %s\n", json_text_at(question, "note"));
        for (size_t m = 0; m < G_N_ELEMENTS(measures); m++) {
            json_t *value = json_object_get(question, measures[m].key);
            if (json_is_number(value))
                cli_say(cli, "  %.3f  %s\n", json_number_value(value), measures[m].label);
            if (value && !json_object_get(result, measures[m].key)) /* the first task that has it */
                json_object_set(result, measures[m].key, value);
        }
    }
    json_t *rules = json_object_get(json_object_get(status, "categories"), "rules");
    say_learning(cli, rules);
    if (rules)
        json_object_set(result, "rules", rules);
    return cli_result(cli, result);
}

static bool run(Cli *cli, GError **error) {
    g_autofree char *url = NULL, *data = NULL, *truth = NULL, *encoding = NULL, *output = NULL, *study = NULL;
    int participants = 60, dims = G_MININT;
    gint64 seed = 1;
    const GOptionEntry options[] = {
        {"participants", 0, 0, G_OPTION_ARG_INT, &participants, "How many take part (default: 60)", "N"},
        {"dims", 0, 0, G_OPTION_ARG_INT, &dims,
         "Dimensions of the random true space (default: as the study fits)", "N"},
        {"truth", 0, 0, G_OPTION_ARG_FILENAME, &truth,
         "Take the true space from a table of item, coordinates and perhaps quality", "FILE"},
        {"encoding", 0, 0, G_OPTION_ARG_FILENAME, &encoding, "Encoding of that table (default: UTF-8)",
         "NAME"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write the true space and quality", "OUT.csv"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &seed, "Seed of the true space and the participants (default: 1)",
         "N"},
        {"data", 0, 0, G_OPTION_ARG_FILENAME, &data, "Keep the rehearsal in this data folder", "DIR"},

        {"url", 0, 0, G_OPTION_ARG_FILENAME, &url, "Use this server, with TERCET_ADMIN_TOKEN", "URL"},
        {0},
    };
    data_folder_add_study_option(cli, &study);
    if (!cli_parse(cli, options, error) || !data_folder_take_study(cli, 0, &study, error) ||
        !cli_check_range("--participants", participants, 1, MAX_PARTICIPANTS, error) ||
        (dims != G_MININT && !cli_check_range("--dims", dims, 1, MAX_TRUE_DIMS, error)))
        return false;
    const char *admin_token = g_getenv("TERCET_ADMIN_TOKEN");
    if (url && data)
        return tercet_fail(error, TERCET_ERROR_USAGE, "give --url or --data, not both");
    if (truth && dims != G_MININT)
        return tercet_fail(error, TERCET_ERROR_USAGE, "give --truth or --dims, not both");
    if (url && !(admin_token && *admin_token))
        return tercet_fail(error, TERCET_ERROR_USAGE,
                           "--url needs TERCET_ADMIN_TOKEN, set as on that server");

    if (!study)
        return tercet_fail(error, TERCET_ERROR_USAGE, "give a study file, or the name of a stored study");
    const char *stored = !url && data_folder_is_meant(cli, data, study) ? study : NULL;
    if (stored && !data)
        data = g_strdup(data_folder_or_default(NULL));

    const char *study_file = stored ? NULL : study;
    g_autoptr(Store) store = stored ? store_open(data, STORE_READ, error) : NULL;
    g_autoptr(Draft) kept = store ? kept_find(store, stored, error) : NULL;
    g_autoptr(json_t) settings = kept     ? json_incref(kept->file->settings)
                                 : stored ? NULL
                                          : study_file_read(study_file, error);
    if (!settings)
        return false;
    const Rehearsal rehearsal = {
        .study = json_text_at(settings, "name"),
        .study_file = study_file,
        .kept = kept,
        .participants = participants,
        .seed = seed,
        .dims = dims != G_MININT ? dims : json_integer_at(json_object_get(settings, "fit"), "dims"),
        .truth_file = truth,
        .encoding = encoding,
        .truth_output = output,
    };
    g_autoptr(json_t) status = url    ? rehearsal_run(&(Api){url, admin_token}, &rehearsal, error)
                               : data ? rehearse_in_folder(data, &rehearsal, error)
                                      : rehearse_and_discard(&rehearsal, error);
    return status && report(cli, status);
}

const Command command_simulate = {
    .name = "simulate",
    .arguments = "[STUDY]",
    .max_args = 1,
    .summary = "Rehearse a study with simulated participants",
    .details =
        "STUDY is a study file, or the name of a study in the data folder, which then keeps the rehearsal.\n"
        "Simulated participants with a known true space take the study through the HTTP API, up to 256\n"
        "at once, and the live results are compared with that truth. They are marked, never mix with real\n"
        "participants, and replace any earlier rehearsal. Of a file, nothing is kept without --data or\n"
        "--url. A server that is running must already serve the study. The server draws the trials, so\n"
        "figures vary a little even with one seed.\n"
        "With adaptive sampling they come a few at a time and wait for the sampler, as real people would.\n\n"
        "Example: tercet simulate study.yaml --participants 40 --data tercet-data\n",
    .group = GROUP_STUDY,
    .temporary_files = true,
    .run = run,
};
