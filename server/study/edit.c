#include "study/edit.h"

#include "store/setup.h"
#include "study/apply.h"
#include "study/kept.h"
#include "study/study.h"

Hex128 edit_tag(const char *source) {
    return secret_hash_text(source);
}

static bool check_name(Store *store, const Edit *edit, const StudyFile *file, GError **error) {
    const char *name = json_text_at(file->settings, "name");
    if (edit->study && !edit->copy)
        return g_str_equal(name, edit->study) ||
               (tercet_fail(error, TERCET_ERROR_INPUT,
                            "the name must stay \"%s\", since the link and the answers have it; for another "
                            "name, duplicate the study",
                            edit->study),
                study_file_blame(file, NO_TASK, "name", error));
    return !store_find_study(store, name).version ||
           tercet_fail(error, TERCET_ERROR_CONFLICT,
                       "there is a study called \"%s\" already; choose another name", name);
}

static Draft *revise(Store *store, const Edit *edit, const Draft *kept, GError **error) {
    if (kept && edit->tag && !g_str_equal(edit->tag, edit_tag(kept->file->source).text)) {
        tercet_fail(
            error, TERCET_ERROR_CONFLICT,
            "the settings have been changed elsewhere meanwhile; reload the page to see how they stand");
        return NULL;
    }
    if (!kept && !edit->source) {
        tercet_fail(error, TERCET_ERROR_INPUT, "there is no study file");
        return NULL;
    }
    g_autoptr(StudyFile) file =
        study_file_seal(edit->source ? edit->source : kept->file->source, edit->upload, error);
    if (!file || !check_name(store, edit, file, error))
        return NULL;
    /* Only the server can tell whether it has the secret, and an upload is read by a job. */
    const json_t *captcha = json_object_get(file->settings, "captcha");
    if (kept && edit->upload && captcha &&
        !json_equal(captcha, json_object_get(kept->file->settings, "captcha"))) {
        tercet_fail(error, TERCET_ERROR_INPUT, "save the change to \"captcha\" first, without an upload");
        return NULL;
    }
    if (kept)
        json_object_set(file->settings, "salmon_config",
                        json_object_get(kept->file->settings, "salmon_config"));
    return draft_revise(g_steal_pointer(&file), kept, store_folder(store), error);
}

/* Where the upload was unpacked means nothing to its author. */
static void hide_folder(const Upload *upload, GError *error) {
    g_autofree char *prefix = g_strconcat(upload->folder, "/", NULL);
    GString *message = g_string_new(error->message);
    g_string_replace(message, prefix, "", 0);
    g_string_replace(message, upload->folder, upload->into ? upload->into : ".", 0);
    g_free(error->message);
    error->message = g_string_free(message, false);
}

/* Sets the row of the study that the edit starts from, and whether the result differs from it by more than
 * its withdrawn items. */
static Draft *read_from(Store *store, const Edit *edit, StudyRow *from, bool *differs, GError **error) {
    *from = (StudyRow){0};
    if (edit->study && !study_find(store, edit->study, from, error))
        return NULL;
    /* With a file and items of its own, an edit can take over a study of imported answers. */
    g_autoptr(Draft) kept =
        edit->study ? kept_load(store, from->id, edit->source && edit->upload ? NULL : error) : NULL;
    Draft *draft = *error ? NULL : revise(store, edit, kept, error);
    if (!draft && edit->upload)
        hide_folder(edit->upload, *error);
    *differs = draft && (!kept || edit->upload || !g_str_equal(draft->file->source, kept->file->source));
    return draft;
}

Draft *edit_read(Store *store, const Edit *edit, GError **error) {
    StudyRow from;
    bool differs;
    return read_from(store, edit, &from, &differs, error);
}

static bool mark_withdrawn(Store *store, int64_t study, const Edit *edit, const Draft *draft,
                           GError **error) {
    const char *item;
    const json_t *withdrawn;
    json_object_foreach((json_t *)edit->withdrawn, item, withdrawn) {
        if (names_find(draft->item_names, item) == NAMES_NONE || !json_is_boolean(withdrawn))
            return tercet_fail(error, TERCET_ERROR_INPUT,
                               "\"%s\" must be an item of the study, with true or false", item);
        store_set_withdrawn(store, study, item, json_is_true(withdrawn));
    }
    return true;
}

/* Files that were uploaded by mistake must not live on in the study's counts and bundles. */
static bool drop_replaced_items(Store *store, const Draft *draft, StudyRow *row, GError **error) {
    g_autoptr(Study) before = study_load(store, row->version, error);
    if (!before)
        return false;
    bool dropped = false;
    for (uint32_t i = 0; i < before->items->len; i++)
        dropped |= names_find(draft->item_names, names_get(before->item_names, i)) == NAMES_NONE;
    if (dropped)
        store_start_afresh(store, row->id);
    *row = store_find_study(store, before->name);
    return true;
}

static bool put_edit(Store *store, const Edit *edit, const Draft *draft, StudyRow from, bool differs,
                     GError **error) {
    if (edit->study && store_find_study(store, edit->study).version != from.version)
        return tercet_fail(error, TERCET_ERROR_CONFLICT,
                           "the study was changed at the same moment; try again");
    StudyRow row;
    if (!check_name(store, edit, draft->file, error) ||
        !store_claim_study(store, json_text_at(draft->file->settings, "name"), &row, error))
        return false;
    g_autofree char *earlier = store_kept_draft(store, row.id),
                    *review = edit->upload ? NULL : store_item_review(store, from.id);
    const bool edited = differs || store_is_edited(store, row.id);
    if (earlier && edit->upload && !drop_replaced_items(store, draft, &row, error))
        return false;
    if (!earlier)
        store_set_study_state(store, row.id, STUDY_DRAFT);
    g_autoptr(GPtrArray) withdrawn = store_withdrawn(store, edit->copy ? from.id : 0);
    for (size_t i = 0; i < withdrawn->len; i++)
        store_set_withdrawn(store, row.id, withdrawn->pdata[i], true);
    if (!mark_withdrawn(store, row.id, edit, draft, error) || !study_put(store, row, draft, NULL, error))
        return false;
    store_set_edited(store, row.id, edited);
    store_set_item_review(store, row.id, review);
    return true;
}

Draft *edit_apply(const char *data, const Edit *edit, GError **error) {
    g_autoptr(Store) store = store_open(data, STORE_WRITE, error);
    StudyRow from;
    bool differs;
    g_autoptr(Draft) draft = store ? read_from(store, edit, &from, &differs, error) : NULL;
    if (!draft)
        return NULL;
    if (edit->actor)
        store_act_for(store, *edit->actor);
    store_begin(store);
    const bool ok = put_edit(store, edit, draft, from, differs, error) ? store_commit(store, error)
                                                                       : store_abandon(store, error);
    if (!ok && edit->upload)
        hide_folder(edit->upload, *error);
    return ok ? g_steal_pointer(&draft) : NULL;
}
