#include "cli/shared/janitor.h"

#include "store/folder.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct Janitor {
    pid_t process;
    int lifeline; /* a pipe, which the kernel closes however this process ends */
};

G_GNUC_NORETURN static void wait_and_remove(const int *lifeline, const char *folder) {
    setsid(); /* out of reach of the terminal's Ctrl-C */
    close(lifeline[1]);
    (void)!read(lifeline[0], &(char){0}, 1);
    folder_remove(folder);
    _exit(0);
}

Janitor *janitor_start(void) {
    const char *usual = g_getenv("TMPDIR"); /* g_get_tmp_dir would remember it for good */
    g_autofree char *folder = g_build_filename(usual && *usual ? usual : "/tmp", "tercet.XXXXXX", NULL);
    int lifeline[2];
    if (pipe2(lifeline, O_CLOEXEC) != 0)
        return NULL;
    const bool made = mkdtemp(folder);
    const pid_t process = made ? fork() : -1;
    if (process == 0)
        wait_and_remove(lifeline, folder);
    close(lifeline[0]);
    if (process < 0) {
        if (made)
            rmdir(folder);
        close(lifeline[1]);
        return NULL;
    }
    g_setenv("TMPDIR", folder, true);
    return g_memdup2(&(Janitor){process, lifeline[1]}, sizeof(Janitor));
}

void janitor_free(Janitor *janitor) {
    if (!janitor)
        return;
    close(janitor->lifeline);
    waitpid(janitor->process, NULL, 0);
    g_free(janitor);
}
