#include "worker/confine.h"

#include "io/cache.h"
#include "nets/models.h"
#include "worker/child.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Rights are bits, in the order in which the versions of Landlock added them. Older headers lack the last. */
enum { FIRST_RIGHTS = 13, MOVING_VERSION = 2, TRUNCATING_VERSION = 3 };
enum { READING = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR };

/* Not all of /etc or /usr, which may have the server's key or a data folder. */
/* clang-format off */
static const char *const system_paths[] = {
    "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share", "/etc/ld.so.cache",
    "/etc/fonts", "/etc/localtime",
    "/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/pki/ca-trust", "/usr/local/share/ca-certificates",
    "/etc/nsswitch.conf", "/etc/resolv.conf", "/etc/hosts", "/etc/host.conf", "/etc/gai.conf",
    "/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system", "/dev/urandom",
};
/* clang-format on */

/* What is absent needs no rule, and without one it stays out of reach. */
static void allow(int rules, const char *path, uint64_t rights) {
    struct landlock_path_beneath_attr rule = {rights, path ? open(path, O_PATH | O_CLOEXEC) : -1};
    if (rule.parent_fd < 0)
        return;
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        rule.allowed_access &= LANDLOCK_ACCESS_FS_READ_FILE;
    syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

static void allow_linked(int rules, const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            allow(rules, path, READING);
        else
            allow_linked(rules, path);
    }
}

static void allow_needs(int rules, const char *workspace, uint64_t every_right) {
    g_autofree char *cache = cache_path("");
    g_mkdir_with_parents(cache, 0777);
    allow(rules, cache, every_right);
    allow(rules, ".", every_right);
    allow_linked(rules, workspace);
    for (size_t i = 0; i < G_N_ELEMENTS(system_paths); i++)
        allow(rules, system_paths[i], READING);
    for (const char *const *variable = child_trust_variables; *variable; variable++)
        allow(rules, environment_value(*variable), READING);
    g_auto(GStrv) networks = pretrained_foreign_caches();
    for (char **folder = networks; *folder; folder++)
        allow(rules, *folder, READING);
}

bool confine_to_folder(const char *workspace, GError **error) {
    const long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (version < 1)
        return true;
    const int count = FIRST_RIGHTS + (version >= MOVING_VERSION) + (version >= TRUNCATING_VERSION);
    const struct landlock_ruleset_attr handled = {.handled_access_fs = (UINT64_C(1) << count) - 1};
    const int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (rules >= 0)
        allow_needs(rules, workspace, handled.handled_access_fs);
    const bool ok = (rules >= 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                     syscall(SYS_landlock_restrict_self, rules, 0) == 0) ||
                    tercet_fail(error, TERCET_ERROR_STORE, "cannot confine the job: %s", g_strerror(errno));
    if (rules >= 0)
        close(rules);
    return ok;
}
