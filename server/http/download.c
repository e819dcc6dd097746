/* Sends an export. It is written to a file first, so a slow download holds no thread and no memory, and a
 * failure is an error rather than a table cut short. */
#include "http/routes.h"
#include "store/folder.h"

#include <errno.h>
#include <unistd.h>

static int write_scratch(TableWriter *write, const Export *export, GError **error) {
    const int descriptor = folder_open_scratch(store_folder(export->store), error);
    if (descriptor < 0)
        return -1;
    FILE *file = fdopen(descriptor, "w");
    if (!file)
        g_error("out of memory");
    char buffer[1 << 16];
    setvbuf(file, buffer, _IOFBF, sizeof buffer);
    const bool written = write(export, file, error);
    const int kept = written && fflush(file) == 0 && !ferror(file) ? dup(descriptor) : -1;
    if (written && kept < 0)
        tercet_fail(error, TERCET_ERROR_STORE, "cannot write the table: %s", g_strerror(errno));
    fclose(file);
    return kept;
}

bool reply_download(Request *request, TableWriter *write, const Export *export, const char *name,
                    GError **error) {
    const int descriptor = write_scratch(write, export, error);
    return descriptor >= 0 && reply_attachment(request, descriptor, name);
}

bool reply_attachment(Request *request, int descriptor, const char *name) {
    const char *type = g_str_has_suffix(name, ".csv")    ? "text/csv; charset=utf-8"
                       : g_str_has_suffix(name, ".json") ? "application/json"
                       : g_str_has_suffix(name, ".zip")  ? "application/zip"
                                                         : "application/octet-stream";
    reply_file(request, type, descriptor);
    if (request->status != MHD_HTTP_OK)
        return true;
    g_autofree char *disposition = g_strdup_printf("attachment; filename=\"%s\"", name);
    reply_header(request, "Content-Disposition", disposition);
    reply_header(request, "Cache-Control", "no-store");
    return true;
}
