#include "cli/shared/serving.h"

#include "system/log.h"

#include <glib-unix.h>
#include <stdio.h>

static GString *list_links(const json_t *description, bool with_secrets) {
    GString *text = g_string_new(NULL);
    size_t i;
    const json_t *entry;
    json_array_foreach(json_object_get(description, "studies"), i, entry) {
        if (json_text_at(entry, "link"))
            g_string_append_printf(text, "  Participants:  %s%s\n", json_text_at(entry, "link"),
                                   json_text_at(entry, "link_query"));
        if (with_secrets && json_text_at(entry, "preview_link"))
            g_string_append_printf(text, "  Preview:       %s\n", json_text_at(entry, "preview_link"));
    }
    g_string_append_printf(text, "  Dashboard:     %s\n", json_text_at(description, "dashboard"));
    if (with_secrets && json_text_at(description, "setup_link"))
        g_string_append_printf(
            text,
            "\nThe dashboard has no administrator yet. Choose a name and a password with this "
            "link, which works once:\n\n  %s\n",
            json_text_at(description, "setup_link"));
    return text;
}

static void file_secret_links(const Cli *cli, const json_t *description, const char *folder) {
    g_autoptr(GString) links = list_links(description, true);
    g_autofree char *path = g_build_filename(folder, "links.txt", NULL);
    if (g_file_set_contents_full(path, links->str, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL))
        cli_say(cli, "\n%s are in %s, so that they stay out of logs.\n",
                json_text_at(description, "setup_link")
                    ? "The link that makes the first administrator and the preview links"
                    : "The preview links",
                path);
}

static void print_links(const Cli *cli, json_t *description, const char *private_folder) {
    size_t i;
    const json_t *note;
    json_array_foreach(json_object_get(description, "notes"), i, note) {
        g_printerr("%s\n", json_string_value(note));
    }
    g_autoptr(GString) links = list_links(description, !private_folder);
    cli_say(cli, "Tercet is serving at %s (Ctrl-C stops it).\n\n%s", json_text_at(description, "url"),
            links->str);
    if (private_folder && !cli->json)
        file_secret_links(cli, description, private_folder);
    cli_result(cli, json_incref(description));
    fflush(stdout);
}

static gboolean quit(void *loop) {
    g_main_loop_quit(loop);
    return G_SOURCE_CONTINUE;
}

bool serving_run(Cli *cli, Server *server, const char *private_folder) {
    g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, false);
    const guint watches[] = {g_unix_signal_add(SIGINT, quit, loop), g_unix_signal_add(SIGTERM, quit, loop)};
    print_links(cli, server_describe(server), private_folder);
    g_main_loop_run(loop);
    /* From here a second signal ends the process at once, which loses nothing that was acknowledged. */
    for (size_t i = 0; i < G_N_ELEMENTS(watches); i++)
        g_source_remove(watches[i]);
    server_stop(server);
    log_line("stopped");
    return true;
}
