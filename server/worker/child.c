#include "worker/child.h"

#include "io/cache.h"
#include "store/store.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

const char *const child_trust_variables[] = {"SSL_CERT_DIR", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE",
                                             "CURL_CA_BUNDLE", NULL};

static char **pass_paths(char **environment, const char *const *variables) {
    for (; *variables; variables++) {
        const char *path = environment_value(*variables);
        g_autofree char *absolute = path ? g_canonicalize_filename(path, NULL) : NULL;
        if (absolute)
            environment = g_environ_setenv(environment, *variables, absolute, true);
    }
    return environment;
}

/* A job finds, keeps and downloads networks as the server's user would. The models are public, so it does
 * without HF_TOKEN. */
static char **environment_for(const char *folder) {
    static const char *const passed[] = {"LD_LIBRARY_PATH",
                                         "OMP_NUM_THREADS",
                                         "ASAN_OPTIONS",
                                         "UBSAN_OPTIONS",
                                         "TERCET_ACTIVATION_CACHE_MB",
                                         "HF_ENDPOINT",
                                         "HF_HUB_OFFLINE",
                                         "TRANSFORMERS_OFFLINE",
                                         "HF_HUB_ETAG_TIMEOUT",
                                         "HF_HUB_DOWNLOAD_TIMEOUT",
                                         "http_proxy",
                                         "https_proxy",
                                         "HTTPS_PROXY",
                                         "all_proxy",
                                         "ALL_PROXY",
                                         "no_proxy",
                                         "NO_PROXY"};
    static const char *const caches[] = {
        "HOME", "XDG_CACHE_HOME", "TERCET_CACHE", "HF_HOME", "HF_HUB_CACHE", "TORCH_HOME", NULL};
    char **environment = g_environ_setenv(NULL, "TMPDIR", folder, true);
    for (size_t i = 0; i < G_N_ELEMENTS(passed); i++)
        if (g_getenv(passed[i]))
            environment = g_environ_setenv(environment, passed[i], g_getenv(passed[i]), true);
    return pass_paths(pass_paths(environment, caches), child_trust_variables);
}

/* posix_spawn has no attribute for any of these, so they are set while the child is still loading. */
static void restrain(pid_t child) {
    setpriority(PRIO_PGRP, child, 19);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) /* their shadow memory counts as data */
    const rlim_t half = (rlim_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
    prlimit(child, RLIMIT_DATA, &(struct rlimit){half, half}, NULL);
#endif
    g_autofree char *path = g_strdup_printf("/proc/%d/oom_score_adj", child);
    FILE *score = fopen(path, "we");
    if (score) {
        fputs("1000", score);
        fclose(score);
    }
}

pid_t child_start(const char *folder, char *const *words, int64_t maker, GError **error) {
    g_autoptr(GPtrArray) line = g_ptr_array_new();
    g_ptr_array_add(line, "tercet");
    do
        g_ptr_array_add(line, *words);
    while (*words++);
    g_autofree char *account = g_strdup_printf("%ld", maker);
    g_auto(GStrv) environment = g_environ_setenv(environment_for(folder), ACTOR_VARIABLE, account, true);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addchdir_np(&files, folder);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, CHILD_OUTPUT, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, CHILD_LOG, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t child;
    const int failure =
        posix_spawn(&child, "/proc/self/exe", &files, &attributes, (char **)line->pdata, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (failure) {
        tercet_fail(error, TERCET_ERROR_STORE, "cannot start a process: %s", g_strerror(failure));
        return -1;
    }
    restrain(child);
    return child;
}

bool child_is_this(void) {
    return g_getenv(ACTOR_VARIABLE);
}

void child_end_with_parent(void) {
    if (child_is_this())
        prctl(PR_SET_PDEATHSIG, SIGKILL);
}
