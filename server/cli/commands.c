#include "cli/commands.h"

#include "cli/shared/plot.h"

#define COMMAND(name) extern const Command command_##name;
#include "commands.inc"
#undef COMMAND

#define COMMAND(name) &command_##name,
const Command *const commands[] = {
#include "commands.inc" // NOLINT(readability-duplicate-include): once to declare, once to list
    NULL,
};

const Command *command_find(const char *name) {
    const Command *const *command = commands;
    while (*command && !g_str_equal(name, (*command)->name))
        command++;
    return *command;
}

bool command_run(const Command *command, char **words, GError **error) {
    g_autoptr(GOptionContext) options = g_option_context_new(command->arguments);
    g_option_context_set_summary(options, command->summary);
    g_option_context_set_description(options, command->details);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    Cli cli = {.command = command, .words = g_strdupv(words), .options = options, .option_names = names};
    bool ok = command->run(&cli, error);
    ok = ok && (!cli.json_output || output_commit(cli.json_output, error));
    ok = ok && plot_write(cli.plot, &cli, error);
    plot_free(cli.plot);
    output_free(cli.json_output);
    g_strfreev(cli.words);
    g_strfreev(cli.args);

    return ok;
}
