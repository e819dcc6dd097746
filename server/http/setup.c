/* Making, editing, rehearsing and opening a study. */
#include "store/setup.h"
#include "http/routes.h"
#include "study/captcha.h"
#include "study/edit.h"
#include "study/kept.h"
#include "study/stopping.h"
#include "system/embedded.h"

#define TEMPLATES "config/"

bool templates_get(Request *request, G_GNUC_UNUSED GError **error) {
    json_t *templates = json_object();
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (!g_str_has_prefix(file->path, TEMPLATES))
            continue;
        const char *name = file->path + strlen(TEMPLATES);
        json_object_setn_new(templates, name, strcspn(name, "."), json_string(file->start));
    }
    return reply_json(request, json_pack("{s:o}", "templates", templates));
}

static json_t *list_items(const Request *request, const Draft *kept) {
    const Study *study = request->study;
    g_autoptr(GPtrArray) withdrawn = store_withdrawn(request->store, study->id);
    g_autoptr(GHashTable) gone = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < withdrawn->len; i++)
        g_hash_table_add(gone, withdrawn->pdata[i]);
    json_t *items = json_array();
    for (uint32_t i = 0; i < kept->item_files->len; i++) {
        const char *name = names_get(kept->item_names, i), *file = kept->item_files->pdata[i];
        json_array_append_new(items, json_pack("{s:s, s:o?, s:b}", "item", name, "url",
                                               file ? json_sprintf("/media/%s", file) : NULL, "withdrawn",
                                               g_hash_table_contains(gone, name)));
    }
    return items;
}

bool setup_get(Request *request, GError **error) {
    const int64_t id = request->study->id;
    g_autoptr(Draft) kept = kept_load(request->store, id, error);
    if (!kept)
        return false;
    g_autofree char *review = store_item_review(request->store, id);
    const char *source = kept->file->source;
    /* The study file has the completion codes. */
    return reply_json(request, json_pack("{s:s?, s:s, s:b, s:o, s:o?}", "source",
                                         request->membership == MEMBER_OWNER ? source : NULL, "tag",
                                         edit_tag(source).text, "edited", store_is_edited(request->store, id),
                                         "items", list_items(request, kept), "findings",
                                         review ? json_loads(review, 0, NULL) : NULL));
}

static bool read_edit(const Request *request, Edit *edit, GError **error) {
    *edit = (Edit){request->study->name, .source = json_text_at(request->body, "source"),
                   .tag = json_text_at(request->body, "tag"), .actor = &request->caller.actor};
    return edit->source ||
           tercet_fail(error, TERCET_ERROR_INPUT, "\"source\" must be the text of a study file");
}

/* Without its secret, a CAPTCHA would turn everybody away. A job cannot tell, as it gets no secrets. */
static bool check_captcha(const char *source, GError **error) {
    g_autoptr(StudyFile) file = study_file_seal(source, NULL, error);
    return file && captcha_check_secret(file->settings, error);
}

/* Takes over the draft, which may be NULL. */
static bool reply_draft(Request *request, Draft *made) {
    g_autoptr(Draft) draft = made;
    return draft &&
           reply_json(request,
                      json_pack("{s:s, s:s, s:I, s:o}", "study", json_text_at(draft->file->settings, "name"),
                                "tag", edit_tag(draft->file->source).text, "trials",
                                (json_int_t)draft_longest_visit(draft), "notes", draft_list_notes(draft)));
}

bool source_check_post(Request *request, GError **error) {
    Edit edit;
    return read_edit(request, &edit, error) && check_captcha(edit.source, error) &&
           reply_draft(request, edit_read(request->store, &edit, error));
}

bool source_put(Request *request, GError **error) {
    Edit edit;
    return read_edit(request, &edit, error) && check_captcha(edit.source, error) &&
           reply_draft(request, edit_apply(request->service->folder, &edit, error));
}

bool copy_post(Request *request, GError **error) {
    Edit edit;
    if (!read_edit(request, &edit, error))
        return false;
    edit.copy = true;
    return reply_draft(request, edit_apply(request->service->folder, &edit, error));
}

bool withdrawn_post(Request *request, GError **error) {
    json_t *items = json_object_get(request->body, "items");
    const size_t count = json_object_size(items);
    if (count == 0)
        return tercet_fail(error, TERCET_ERROR_INPUT, "\"items\" must give names true to withdraw, or false");
    void *first = json_object_iter(items);
    request_detail(request, "%s %s%s",
                   json_is_true(json_object_iter_value(first)) ? "withdrew" : "brought back",
                   json_object_iter_key(first), count > 1 ? ", and changed others" : "");
    const Edit edit = {request->study->name, .withdrawn = items, .actor = &request->caller.actor};
    return reply_draft(request, edit_apply(request->service->folder, &edit, error));
}

bool files_post(Request *request, GError **error) {
    const char *source = json_text_at(request->body, "source");
    char *zip = (char *)json_text_at(request->body, "zip"), *inputs[3] = {zip};
    if (!zip && json_object_get(request->body, "zip"))
        return tercet_fail(error, TERCET_ERROR_INPUT, "\"zip\" must be the id of an upload");
    if (source && !check_captcha(source, error))
        return false;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, "edit");
    if (request->study)
        g_strv_builder_add_many(words, "--study", request->study->name, NULL);
    Hex128 file;
    if (source) {
        g_autofree char *path =
            runner_new_input(request->service->runner, request->caller.actor.account, &file);
        if (!g_file_set_contents(path, source, -1, error))
            return false;
        inputs[zip != NULL] = file.text;
        g_strv_builder_add_many(words, "--file", file.text, NULL);
    }
    static const char *const options[] = {"--zip=", "--into=", "--add", "--relation=", "--tag=", NULL};
    return start_job(request, words, options, "source", (Order){.inputs = inputs}, error);
}

bool rehearsal_post(Request *request, GError **error) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "simulate", "--study", request->study->name, NULL);
    static const char *const options[] = {"--participants=", "--dims=", "--seed=", NULL};
    return start_job(request, words, options, NULL, (Order){0}, error);
}

bool state_put(Request *request, GError **error) {
    const Study *study = request->study;
    const char *name = json_text_at(request->body, "state");
    StudyState state = 0;
    while (g_strcmp0(name, study_state_names[state]) != 0)
        if (++state == STUDY_STATES)
            return tercet_fail(error, TERCET_ERROR_INPUT,
                               "\"state\" must be draft, open, paused, closed or archived");
    if (state == STUDY_DRAFT && store_has_enrolled(request->store, (Cohort){study->id, POOL_REAL}))
        return tercet_fail(error, TERCET_ERROR_CONFLICT,
                           "people have taken part, so pause the study instead");
    if (state != STUDY_DRAFT && store_study_state(request->store, study->id) == STUDY_DRAFT &&
        !captcha_check_secret(study->settings, error))
        return false;
    if (state == STUDY_OPEN)
        stopping_reopen(study, request->store);
    store_set_study_state(request->store, study->id, state);
    request_detail(request, "%s", name);
    return reply_json(request, json_pack("{s:s}", "state", name));
}
