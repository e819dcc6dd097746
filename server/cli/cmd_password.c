#include "cli/shared/data_folder.h"
#include "store/accounts.h"
#include "store/changes.h"
#include "store/credentials.h"
#include "system/password.h"

#include <stdio.h>
#include <unistd.h>

static char *read_password(GError **error) {
    char line[1024] = "";
    if (isatty(STDIN_FILENO)) {
        g_strlcpy(line, getpass("New password: "), sizeof line);
        if (!g_str_equal(line, getpass("Once more: "))) {
            tercet_fail(error, TERCET_ERROR_INPUT, "the two passwords differ");
            return NULL;
        }
    } else if (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\r\n")] = '\0';
    }
    if (g_utf8_validate(line, -1, NULL))
        return g_strdup(line);
    tercet_fail(error, TERCET_ERROR_INPUT, "the password is not UTF-8");
    return NULL;
}

/* The name given, or else the only account's. */
static char *choose_name(Store *store, const char *given, bool administrator, GError **error) {
    g_autoptr(json_t) people = store_list_accounts(store);
    const size_t count = json_array_size(people);
    if (!given && count < 2)
        return g_strdup(count ? json_text_at(json_array_get(people, 0), "name") : FIRST_ACCOUNT);
    g_auto(Account) account = given ? store_account_named(store, given) : (Account){0};
    if (given && (account.id || administrator || count == 0))
        return g_strdup(account.id ? account.name : given);
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", json_text_at(json_array_get(people, i), "name"));
    if (given)
        tercet_fail(error, TERCET_ERROR_NOT_FOUND,
                    "nobody is called \"%s\"; name one of %s, or give --administrator to add them", given,
                    names->str);
    else
        tercet_fail(error, TERCET_ERROR_USAGE, "say whose password it is: %s", names->str);
    return NULL;
}

static bool set_password(Store *store, const char *name, const char *hash, bool administrator,
                         GError **error) {
    store_begin(store);
    g_auto(Account) account = store_account_named(store, name);
    const int64_t id = account.id ? account.id : store_add_account(store, name, true, error);
    if (!id)
        return store_abandon(store, error);
    if (administrator)
        store_set_administrator(store, id, true);
    store_set_password(store, id, hash, NULL);
    store_revoke_tokens(store, id);
    store_log(store, 0,
              administrator || !account.id ? "set the password of an administrator" : "set a password", name);
    return store_commit(store, error);
}

static bool run(Cli *cli, GError **error) {
    g_autofree char *folder = NULL;
    gboolean administrator = false;
    const GOptionEntry entries[] = {
        {"administrator", 0, 0, G_OPTION_ARG_NONE, &administrator,
         "Make them an administrator, with a new account if they have none", NULL},
        {0},
    };
    data_folder_add_option(cli, &folder);
    if (!cli_parse(cli, entries, error))
        return false;
    g_autoptr(Store) store = store_open(data_folder_or_default(folder), STORE_WRITE, error);
    g_autofree char *name =
        store ? choose_name(store, cli->count ? cli->args[0] : NULL, administrator, error) : NULL;
    g_autofree char *password = name ? read_password(error) : NULL;
    g_autofree char *hash = password ? password_hash(password, error) : NULL;
    if (!hash || !set_password(store, name, hash, administrator, error))
        return false;
    cli_say(cli,
            "The password of \"%s\" is set. Their browsers are signed out, and their API tokens revoked.\n",
            name);
    return cli_result(cli, json_pack("{s:b, s:s}", "password_set", true, "name", name));
}

const Command command_password = {
    .name = "password",
    .arguments = "[NAME]",
    .max_args = 1,
    .summary = "Set somebody's password for the dashboard",
    .details = "Asks for the password, or reads one line from standard input. The server can be running.\n"
               "NAME can be left out while there is one account. With none, it makes the administrator "
               "\"" FIRST_ACCOUNT "\".\n\n"
               "Example: tercet password ada --data my-data\n",
    .group = GROUP_DATA,
    .run = run,
};
