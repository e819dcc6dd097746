#include "system/packing.h"

zip_int64_t packing_add(zip_t *zip, const char *folder, const char *name, unsigned level) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    zip_source_t *source = zip_source_file(zip, path, 0, 0);
    const zip_int64_t index = source ? zip_file_add(zip, name, source, ZIP_FL_ENC_GUESS) : -1;
    if (index < 0) {
        zip_source_free(source);
        return -1;
    }
    return zip_set_file_compression(zip, index, level ? ZIP_CM_DEFLATE : ZIP_CM_STORE, level) == 0 ? index
                                                                                                   : -1;
}
