/* A study file, or SALMON's or NEXT's, with the files that it names; then stored, loaded and planned. */
#include "harness.h"

#include "store/folder.h"
#include "study/apply.h"
#include "study/design.h"
#include "study/plan.h"
#include "study/upload.h"

#include <stdlib.h>

static char *data_folder;
static Store *store;

static void close_store(void) {
    store_close(store);
    folder_remove(data_folder);
}

static void plan_visit(const Study *study) {
    Rng rng = {1};
    const Assignment place = design_assign(study, store, POOL_REAL, &rng);
    g_autoptr(GPtrArray) sequence = design_sequence(study, place.condition, place.order);
    g_array_unref(plan_participant(study, sequence, 0, &rng));
}

/* What has been accepted must load again. It is rolled back, so that one database serves every input. */
static void apply(const Draft *draft) {
    if (!store) {
        data_folder = g_dir_make_tmp("tercet-fuzz-XXXXXX", NULL);
        store = store_open(data_folder, STORE_CREATE, NULL);
        atexit(close_store);
    }
    g_autoptr(GError) error = NULL;
    const char *name = json_text_at(draft->file->settings, "name");
    StudyRow row;
    store_begin(store);
    if (outcome(store_claim_study(store, name, &row, &error) && study_put(store, row, draft, "", &error),
                &error)) {
        g_autoptr(Study) study =
            study_find(store, name, &row, &error) ? study_load(store, row.version, &error) : NULL;
        g_assert_no_error(error);
        plan_visit(study);
    }
    store_abandon(store, &error);
    g_assert_no_error(error);
}

/* Sealed, so that no input reads the machine's own files. */
static void read_draft(StudyFile *file, Upload upload) {
    file->sealed = true;
    file->upload = upload;
    GError *error = NULL;
    g_autoptr(Draft) draft = draft_revise(file, NULL, NULL, &error);
    if (outcome(draft, &error))
        apply(draft);
}

void fuzz_one(const uint8_t *data, size_t size) {
    g_autoptr(GArray) parts = parts_split(data, size);
    const Part first = parts->len ? g_array_index(parts, Part, 0) : (Part){"", data, size};
    const bool foreign = g_str_equal(first.name, "init.yaml");
    const char *path = scratch_file("study.yaml", first.data, first.size);
    const char *zip = parts->len > 1 ? parts_zip(g_array_remove_index(parts, 0), "targets.zip", NULL) : NULL;
    GError *error = NULL;
    Upload upload = {.folder = zip, .into = zip};
    if (zip && !foreign) {
        upload = (Upload){.folder = scratch("upload")};
        g_autoptr(json_t) findings = json_array();
        if (!outcome(folder_make(upload.folder, &error) &&
                         upload_unpack(zip, upload.folder, NULL, findings, &error),
                     &error))
            return;
        upload_drop_unreadable(upload.folder, findings);
    }
    StudyFile *file = study_file_load(path, NULL, &error);
    if (outcome(file, &error))
        read_draft(file, upload);
}
