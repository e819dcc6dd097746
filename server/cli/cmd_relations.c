#include "cli/commands.h"
#include "cli/relations/relations.h"

static bool run(Cli *cli, GError **error) {
    static const Command *const parts[] = {&relations_generate, &relations_train, &relations_test,
                                           &relations_probe};
    for (size_t i = 0; cli->words[1] && i < G_N_ELEMENTS(parts); i++)
        if (g_str_equal(cli->words[1], parts[i]->name)) {
            g_autofree char *name = g_strconcat("tercet relations ", parts[i]->name, NULL);
            g_set_prgname(name);
            return command_run(parts[i], cli->words + 1, error);
        }
    g_option_context_set_ignore_unknown_options(cli->options, TRUE);
    return cli_parse(cli, NULL, error) &&
           tercet_fail(error, TERCET_ERROR_USAGE, "expected generate, train, test or probe, not \"%s\"",
                       cli->args[0]);
}

const Command command_relations = {
    .name = "relations",
    .arguments = "generate|train|test|probe ...",
    .min_args = 1,
    .max_args = SIZE_MAX,
    .summary = "Draw stimuli for visual relations, and train and test networks on them",
    .details = "  generate  Draw labelled stimuli for same-different, enclosure or sides\n"
               "  train     Teach a pretrained network a relation, or the labels of any folder\n"
               "  test      Give its accuracy on each generalisation set\n"
               "  probe     Map its answer over all positions of the dot\n\n"
               "Each lists its options, as in `tercet relations train --help`.\n",
    .group = GROUP_ANALYSIS,
    .run = run,
};
