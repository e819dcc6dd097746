#include "cli/cli.h"
#include "rehearsal/example.h"

static bool run(Cli *cli, GError **error) {
    g_autofree char *items = NULL, *relation = NULL;
    const GOptionEntry options[] = {
        {"items", 0, 0, G_OPTION_ARG_FILENAME, &items,
         "Your own folder or ZIP of images, sounds or videos, or table of words", "PATH"},
        {"relation", 0, 0, G_OPTION_ARG_FILENAME, &relation,
         "A category study of Baker et al.: same-different, enclosure or sides", "NAME"},
        {0},
    };
    if (!cli_parse(cli, options, error))
        return false;
    const char *folder = cli->args[0];
    if (items && relation)
        return tercet_fail(error, TERCET_ERROR_USAGE, "give --items or --relation, not both");
    if (relation ? !example_write_relation(folder, relation, error)
                 : !example_write(folder,
                                  &(Example){.items = items,
                                             .triplets = 180,
                                             .validation = 20,
                                             .practice = 3,
                                             .checks = 4,
                                             .pairs = 50},
                                  error))
        return false;

    g_autofree char *study = g_build_filename(folder, EXAMPLE_STUDY_FILE, NULL);
    g_autofree char *word = strpbrk(study, " '\"$&;()*?") ? g_shell_quote(study) : g_strdup(study);
    cli_say(cli,
            "Wrote %s%s. Edit it, and then:\n"
            "  tercet check %s      finds mistakes\n"
            "  tercet simulate %s   rehearses it with simulated participants\n"
            "  tercet serve %s      runs it\n",
            study, items ? "" : ", with example images", word, word, word);
    return cli_result(cli, json_pack("{s:s}", "study", study));
}

const Command command_init = {
    .name = "init",
    .arguments = "DIR",
    .min_args = 1,
    .max_args = 1,
    .summary = "Write a study to start from",
    .details = "Writes DIR/study.yaml, with consent, a triplet task, a pair task and a short survey.\n"
               "Without --items it also draws example images, and puts their true coordinates and\n"
               "quality in DIR/truth.csv. With --relation it writes that study instead, and draws its\n"
               "images. Nothing is overwritten.\n\n"
               "Example: tercet init my-study --items drawings/\n",
    .group = GROUP_STUDY,
    .run = run,
};
