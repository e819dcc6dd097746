#include "study/study_file.h"

#include "study/foreign/foreign.h"
#include "study/platform.h"
#include "study/sampler.h"
#include "study/study_keys.h"

#include <errno.h>
#include <sys/stat.h>

enum { MAX_FILE_BYTES = 1 << 20 };

static json_int_t line_of(const StudyFile *file, size_t task, const char *key) {
    g_autofree char *path = g_strdup_printf("tasks.%zu%s%s", task, *key ? "." : "", key);
    return json_integer_at(file->lines, path);
}

bool study_file_blame(const StudyFile *file, size_t task, const char *key, GError **error) {
    if (file->translation) { /* its lines are not those of the file */
        g_prefix_error(error, "%s: ", file->path);
        return false;
    }
    json_int_t line = line_of(file, task, key);
    if (!line && (task == NO_TASK || g_str_equal(key, "items")))
        line = json_integer_at(file->lines, key);
    g_prefix_error(error, "%s: line %lld: ", file->path, MAX(line ? line : line_of(file, task, ""), 1));
    return false;
}

static void set_default(json_t *object, const char *key, const char *text) {
    if (text && !json_object_get(object, key))
        json_object_set_new(object, key, json_string(text));
}

#define REFUSE(key, ...)                                                                                     \
    (tercet_fail(error, TERCET_ERROR_INPUT, __VA_ARGS__), study_file_blame(file, position, key, error))

static bool check_keys(const StudyFile *file, size_t position, const json_t *task, const TaskType *type,
                       GError **error) {
    for (const Setting *setting = task_keys; setting->key; setting++) {
        const char *key = setting->key;
        if (line_of(file, position, key) && !task_type_takes(type, key))
            return REFUSE(key, "a task of type %s has no \"%s\"", type->name, key);
        const bool needed =
            g_str_equal(key, "trials") ? task_type_takes(type, key) : g_strcmp0(key, type->needs_key) == 0;
        if (needed && !json_object_get(task, key))
            return REFUSE("", "a task needs \"%s\"", key);
    }
    if (task_type_takes(type, "items") && !json_object_get(task, "items"))
        return REFUSE("items",
                      "the task has no items; add \"items\" with a folder, a ZIP or a table of words");
    if (!type->make_obvious && g_str_equal(json_text_at(task, "check_style"), "identical"))
        return REFUSE("check_style", "a %s has no plain answer, so its checks must be instructed",
                      type->name);
    if (json_object_get(task, "fixed") && line_of(file, position, "sampler"))
        return REFUSE("sampler",
                      "the questions come from the file in \"fixed\", so there is no sampler to choose");
    const double shares = sampler_total_share(task);
    if (fabs(shares - 1) > 0.015 && fabs(shares - 100) > 1.5) /* thirds may be rounded */
        return REFUSE("sampler", "the samplers' shares add up to %g; they must make 100, or 1", shares);
    return true;
}

static bool does_task(const json_t *task, const json_t *condition) {
    return task_is_for(task, json_string_value(condition));
}

static bool check_conditions(const StudyFile *file, size_t position, const json_t *task, GError **error) {
    const json_t *all = json_object_get(file->settings, "conditions"), *condition;
    size_t i;
    json_array_foreach(json_object_get(task, "conditions"), i, condition) {
        if (settings_position(all, json_string_value(condition)) < 0)
            return REFUSE("conditions", "\"%s\" is not in the study's list of conditions",
                          json_string_value(condition));
    }
    for (size_t earlier = 0; earlier < position; earlier++) {
        const json_t *other = json_array_get(json_object_get(file->settings, "tasks"), earlier);
        bool clash = !all || !json_equal(json_object_get(task, "type"), json_object_get(other, "type"));
        json_array_foreach(all, i, condition) {
            clash |= does_task(task, condition) && does_task(other, condition);
        }
        if (clash && json_equal(json_object_get(task, "name"), json_object_get(other, "name")))
            return REFUSE("name", "two tasks are called \"%s\"; give each its own \"name\"",
                          json_text_at(task, "name"));
    }
    return true;
}

/* The defaults and rules that depend on another key. */
static bool complete_task(const StudyFile *file, size_t position, json_t *task, GError **error) {
    const TaskType *type = task_type_find(json_text_at(task, "type"));
    set_default(task, "name", type->name);
    set_default(task, "prompt", type->prompt);
    set_default(task, "check_style", type->make_obvious ? "identical" : "instructed");
    if (task_type_takes(type, "items") && !json_object_get(task, "items") &&
        json_object_get(file->settings, "items"))
        json_object_set(task, "items", json_object_get(file->settings, "items"));
    if (!check_keys(file, position, task, type, error) || !check_conditions(file, position, task, error))
        return false;
    g_autofree char *key = NULL;
    return !type->complete || type->complete(task, &key, error) ||
           study_file_blame(file, position, key, error);
}

static bool check_salmon_api(const StudyFile *file, GError **error) {
    const json_t *settings = file->settings, *task;
    size_t position = NO_TASK, i, triplets = 0;
    if (g_str_equal(json_text_at(settings, "salmon_api"), "off"))
        return true;
    json_array_foreach(json_object_get(settings, "tasks"), i, task) {
        triplets += g_str_equal(json_text_at(task, "type"), "triplet");
    }
    if (triplets != 1)
        return REFUSE("salmon_api", "SALMON's routes need exactly one triplet task");
    if (json_object_get(settings, "consent") || json_object_get(settings, "captcha") ||
        json_object_get(settings, "conditions") || settings_in(settings, "participants", "target") ||
        settings_in(settings, "participants", "series"))
        return REFUSE("salmon_api", "SALMON's routes let anybody answer, so they cannot go with consent, a "
                                    "captcha, conditions, a target or a series");
    return true;
}

static bool complete_study(const StudyFile *file, GError **error) {
    const json_t *tasks = json_object_get(file->settings, "tasks"), *condition;
    size_t i;
    for (i = 0; i < json_array_size(tasks); i++)
        if (!complete_task(file, i, json_array_get(tasks, i), error))
            return false;
    const size_t position = NO_TASK;
    json_array_foreach(json_object_get(file->settings, "conditions"), i, condition) {
        bool has_task = false;
        for (size_t k = 0; k < json_array_size(tasks); k++)
            has_task |= does_task(json_array_get(tasks, k), condition);
        if (!has_task)
            return REFUSE("conditions", "the condition \"%s\" has no task", json_string_value(condition));
    }
    if (!check_salmon_api(file, error))
        return false;
    const char *key;
    return platform_complete(file->settings, &key, error) || study_file_blame(file, position, key, error);
}

static bool parse(StudyFile *file, const char *text, size_t size, GError **error) {
    yaml_document_t document;
    if (!yaml_text_load(text, size, &document, error))
        return false;
    file->settings = settings_read(&document, study_keys, file->lines, error);
    yaml_document_delete(&document);
    if (file->settings)
        set_default(file->settings, "title", json_text_at(file->settings, "name"));
    return file->settings;
}

/* Another tool's file becomes JSON, which is YAML too, and so gets the same checks and defaults as Tercet's
 * own. */
static bool parse_any(StudyFile *file, size_t size, const char *zip, GError **error) {
    yaml_document_t document;
    if (!yaml_text_load(file->source, size, &document, error))
        return false;
    g_autoptr(json_t) lines = json_object(), translated = NULL;
    g_autoptr(json_t) config = yaml_text_to_json(&document, lines, error);
    yaml_document_delete(&document);
    if (!config || !foreign_translate(file->path, zip, config, lines, &translated, file->notes, error))
        return false;
    if (!translated && zip)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "only SALMON's and NEXT's files are followed by a ZIP; name it in \"items\"");
    if (!translated)
        return parse(file, file->source, size, error);

    file->translation = json_dumps(translated, JSON_COMPACT);
    g_autoptr(GError) cause = NULL;
    if (!parse(file, file->translation, strlen(file->translation), &cause))
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s", cause->message + strlen("line 1: "));
    if (!json_object_get(config, "app_id")) {
        json_object_del(config, "targets");
        json_object_del(config, "tercet");
        json_object_set(file->settings, "salmon_config", config);
    }
    return true;
}

static StudyFile *study_file_new(void) {
    StudyFile *file = g_new(StudyFile, 1);
    *file = (StudyFile){.lines = json_object(), .notes = g_ptr_array_new_with_free_func(g_free)};
    return file;
}

bool study_file_is_zip(const char *path) {
    return path && g_regex_match_simple("\\.zip$", path, G_REGEX_CASELESS, 0);
}

static char *read_text(const char *path, size_t *size, GError **error) {
    struct stat info;
    char *text = NULL;
    if (stat(path, &info) != 0)
        tercet_fail(error, TERCET_ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
    else if (info.st_size > MAX_FILE_BYTES)
        tercet_fail(error, TERCET_ERROR_INPUT, "%s: a study file can be at most 1 MB", path);
    else
        g_file_get_contents(path, &text, size, error);
    return text;
}

char *study_file_text(const char *path, GError **error) {
    size_t size;
    g_autofree char *text = read_text(path, &size, error);
    if (!text || g_utf8_validate_len(text, size, NULL))
        return g_steal_pointer(&text);
    tercet_fail(error, TERCET_ERROR_INPUT, "the study file is not UTF-8 text; save it as that");
    return NULL;
}

StudyFile *study_file_load(const char *path, const char *zip, GError **error) {
    g_autoptr(StudyFile) file = study_file_new();
    file->path =
        g_file_test(path, G_FILE_TEST_IS_DIR) ? g_build_filename(path, "study.yaml", NULL) : g_strdup(path);
    size_t size;
    if (!(file->source = read_text(file->path, &size, error)))
        return NULL;
    if (!parse_any(file, size, zip, error))
        g_prefix_error(error, "%s: ", file->path);
    else if (complete_study(file, error))
        return g_steal_pointer(&file);
    return NULL;
}

StudyFile *study_file_seal(const char *source, const Upload *upload, GError **error) {
    g_autoptr(StudyFile) file = study_file_new();
    file->path = g_strdup("study.yaml");
    file->source = g_strdup(source);
    file->sealed = true;
    file->upload = upload ? *upload : (Upload){0};
    if (!parse(file, source, strlen(source), error))
        g_prefix_error(error, "%s: ", file->path);
    else if (complete_study(file, error))
        return g_steal_pointer(&file);
    return NULL;
}

void study_file_free(StudyFile *file) {
    if (!file)
        return;
    g_free(file->path);
    g_free(file->source);
    g_free(file->translation);
    g_ptr_array_unref(file->notes);
    json_decref(file->settings);
    json_decref(file->lines);
    g_free(file);
}

json_t *study_file_read(const char *path, GError **error) {
    g_autoptr(StudyFile) file = study_file_load(path, NULL, error);
    return file ? json_incref(file->settings) : NULL;
}

json_t *study_file_blank(const char *name, GError **error) {
    /* JSON is YAML, and going through the parser gives the same checks and defaults as a file has. */
    g_autoptr(json_t) least =
        json_pack("{s:s, s:[{s:s, s:i}]}", "name", name, "tasks", "type", "pair", "trials", 1);
    g_autoptr(StudyFile) file = study_file_new();
    file->source = json_dumps(least, 0);
    if (!parse(file, file->source, strlen(file->source), NULL)) {
        tercet_fail(error, TERCET_ERROR_INPUT,
                    "\"%s\" cannot name a study; use letters (a to z), digits, - or _", name);
        return NULL;
    }
    json_array_clear(json_object_get(file->settings, "tasks"));
    return json_incref(file->settings);
}

static char *within_upload(const Upload *upload, const char *path) {
    if (!upload->folder || upload->into)
        return g_strdup(upload->folder && g_str_equal(path, upload->into) ? upload->folder : "");
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    g_autofree char *whole = g_build_filename(upload->folder, path, NULL);
    return g_path_is_absolute(path) || g_strv_contains((const char *const *)parts, "..") ||
                   !g_file_test(whole, G_FILE_TEST_EXISTS)
               ? g_strdup("")
               : g_steal_pointer(&whole);
}

bool study_file_reaches(const StudyFile *file, const char *path) {
    g_autofree char *whole = study_file_beside(file, path);
    return *whole;
}

char *study_file_beside(const StudyFile *file, const char *path) {
    if (file->sealed)
        return within_upload(&file->upload, path);
    g_autofree char *folder = g_path_get_dirname(file->path);
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
}
