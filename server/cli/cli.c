#include "cli/cli.h"

#include "base/spelling.h"
#include "cli/shared/plot.h"

#include <stdio.h>

void cli_add_options(Cli *cli, const GOptionEntry *entries) {
    g_option_context_add_main_entries(cli->options, entries, NULL);
    for (; entries->long_name; entries++)
        if (*entries->long_name)
            g_ptr_array_add(cli->option_names, g_strconcat("--", entries->long_name, NULL));
}

static bool refuse_options(const Cli *cli, const GError *cause, GError **error) {
    const char *word = strchr(cause->message, '-');
    if (!word || !g_error_matches(cause, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION))
        return tercet_fail(error, TERCET_ERROR_USAGE, "%c%s", g_ascii_tolower(*cause->message),
                           cause->message + 1);
    g_autofree char *name = g_strndup(word, strcspn(word, "=")),
                    *advice = spelling_advice(name, cli->option_names);
    return tercet_fail(error, TERCET_ERROR_USAGE, "there is no option %s; %s", name, advice);
}

bool cli_parse(Cli *cli, const GOptionEntry *entries, GError **error) {
    for (char **word = cli->words; *word; word++)
        if (!g_utf8_validate(*word, -1, NULL))
            return tercet_fail(error, TERCET_ERROR_USAGE, "argument %td is not UTF-8", word - cli->words);

    g_autofree char *json_path = NULL;
    const GOptionEntry common[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &cli->json, "Print one JSON object in place of the summary", NULL},
        {"json-file", 0, 0, G_OPTION_ARG_FILENAME, &json_path, "Write that object to a new file as well",
         "FILE"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &cli->args, NULL, NULL},
        {0},
    };
    if (entries)
        cli_add_options(cli, entries);
    if (cli->command->figures)
        cli->plot = plot_new(cli);
    cli_add_options(cli, common);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(cli->options, &cli->words, &cause))
        return refuse_options(cli, cause, error);

    cli->count = cli->args ? g_strv_length(cli->args) : 0;
    if (cli->count < cli->command->min_args)
        return tercet_fail(error, TERCET_ERROR_USAGE, "expected %s", cli->command->arguments);
    if (cli->count > cli->command->max_args)
        return tercet_fail(error, TERCET_ERROR_USAGE, "unexpected argument \"%s\"",
                           cli->args[cli->command->max_args]);
    if (json_path && g_file_test(json_path, G_FILE_TEST_IS_REGULAR))
        return tercet_fail(error, TERCET_ERROR_USAGE, "--json-file %s exists already", json_path);
    return plot_check(cli->plot, error) && (!json_path || (cli->json_output = output_open(json_path, error)));
}

bool cli_check_range(const char *option, double value, double min, double max, GError **error) {
    if (value >= min && value <= max)
        return true;
    return tercet_fail(error, TERCET_ERROR_USAGE, "%s must be from %.15g to %.15g", option, min, max);
}

void cli_say(const Cli *cli, const char *format, ...) {
    if (cli->json)
        return;
    va_list args;
    va_start(args, format);
    vprintf(format, args);
    va_end(args);
}

bool cli_wants_result(const Cli *cli) {
    return cli->json || cli->json_output || plot_wanted(cli->plot);
}

bool cli_result(const Cli *cli, json_t *result) {
    if (cli->json) {
        json_dumpf(result, stdout, JSON_REAL_PRECISION(15));
        putchar('\n');
    }
    if (cli->json_output)
        json_dumpf(result, output_file(cli->json_output), JSON_REAL_PRECISION(15));
    plot_keep(cli->plot, result);
    json_decref(result);
    return true;
}
