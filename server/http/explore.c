/* What figures of items need besides the results: small pictures, and the columns of the items' tables. */
#include "http/routes.h"
#include "media/stimuli.h"
#include "media/thumbnail.h"
#include "store/folder.h"
#include "study/item_columns.h"

#include <fcntl.h>
#include <unistd.h>

static bool reply_picture(Request *request, int descriptor) {
    reply_file(request, stimulus_media_type("webp"), descriptor);
    if (request->status == MHD_HTTP_OK)
        reply_header(request, "Cache-Control", "private, max-age=31536000, immutable");
    return true;
}

bool thumbnail_get(Request *request, GError **error) {
    const char *name = request->captures[0];
    const int original = folder_open_media(request->service->folder, name);
    if (original < 0)
        return tercet_fail(error, TERCET_ERROR_NOT_FOUND, "there is no such file");
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(original, false, NULL);
    close(original);
    g_autofree char *folder = g_build_filename(request->service->folder, "thumbnails", NULL),
                    *path = g_strconcat(folder, "/", name, ".webp", NULL);
    const int kept = open(path, O_RDONLY | O_CLOEXEC);
    if (kept >= 0)
        return reply_picture(request, kept);

    const uint8_t *data = file ? (uint8_t *)g_mapped_file_get_contents(file) : NULL;
    const size_t size = file ? g_mapped_file_get_length(file) : 0;
    g_autoptr(GBytes) small = data && thumbnail_helps(data, size) ? thumbnail_make(data, size, NULL) : NULL;
    if (!small) /* a browser may yet show what cannot be decoded here */
        return media_get(request, error);
    return folder_make(folder, error) &&
           g_file_set_contents_full(path, g_bytes_get_data(small, NULL), (gssize)g_bytes_get_size(small),
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600,
                                    error) &&
           reply_picture(request, open(path, O_RDONLY | O_CLOEXEC));
}

bool columns_get(Request *request, G_GNUC_UNUSED GError **error) {
    const Study *study = request->study;
    json_t *columns = json_object();
    for (const Task *task = study->tasks; task < study->tasks + study->task_count; task++) {
        g_autoptr(json_t) earlier = columns;
        columns = item_columns_merge(earlier, task->columns);
    }
    return reply_json(request, json_pack("{s:o}", "columns", columns));
}
