#include "cli/cli.h"
#include "features/feature_file.h"
#include "features/feature_table.h"
#include "io/frame.h"
#include "io/item_table.h"
#include "io/judgment_reader.h"
#include "nets/models.h"
#include "nets/network.h"
#include "study/item_columns.h"

/* A table with more columns of numbers than this holds features, and nobody wants them listed. */
enum { MAX_LISTED_COLUMNS = 100, MAX_SAID = 10 };

typedef struct {
    const Cli *cli;
    const char *path, *encoding;
    const Names *study; /* the items to match, or NULL */
} Inspection;

static json_t *unmatched_json(const Cli *cli, const char *label, const Names *wanted, const Names *known) {
    g_autofree uint32_t *numbers = items_match_some(wanted, known);
    json_t *names = json_array();
    for (uint32_t i = 0; i < names_count(wanted); i++) {
        if (numbers[i] != NAMES_NONE)
            continue;
        json_array_append_new(names, json_string(names_get(wanted, i)));
        if (json_array_size(names) <= MAX_SAID)
            cli_say(cli, "%-14s%s\n", json_array_size(names) == 1 ? label : "", names_get(wanted, i));
    }
    if (json_array_size(names) > MAX_SAID)
        cli_say(cli, "%14sand %zu more\n", "", json_array_size(names) - MAX_SAID);
    return names;
}

/* Takes the description, and returns it. */
static json_t *with_items(const Inspection *inspection, json_t *description, const Names *items) {
    cli_say(inspection->cli, "Items         %zu\n", names_count(items));
    json_object_set_new(description, "items", json_integer((json_int_t)names_count(items)));
    if (inspection->study) {
        json_object_set_new(description, "lacking",
                            unmatched_json(inspection->cli, "Lacking", inspection->study, items));
        json_object_set_new(description, "unknown",
                            unmatched_json(inspection->cli, "Unknown", items, inspection->study));
    }
    return description;
}

static json_t *inspect_weights(const Inspection *inspection, GError **error) {
    g_autoptr(Weights) weights = weights_open(inspection->path, error);
    if (!weights)
        return NULL;
    /* From the last, since CLIP has all the tensors of a plain ViT. */
    size_t count = 0;
    while (pretrained_at(count))
        count++;
    while (count-- > 0) {
        const char *kind = pretrained_at(count)->architecture;
        g_autoptr(ModelFile) file = model_file_open(inspection->path, kind, NULL);
        g_autoptr(Network) network =
            file ? network_new(architecture_named(kind), file->weights, file->preprocessing.side, NULL)
                 : NULL;
        if (network) {
            cli_say(inspection->cli, "Weights       of %s\n", file->model ? file->model->name : kind);
            return json_pack("{ss ss ss?}", "holds", "weights", "kind", kind, "model",
                             file->model ? file->model->name : NULL);
        }
    }
    tercet_fail(error, TERCET_ERROR_INPUT, "%s holds the weights of a network that Tercet cannot run",
                inspection->path);
    return NULL;
}

static json_t *describe_features(const Inspection *inspection, const Features *features) {
    cli_say(inspection->cli, "Features      %zu for each item\n", features_width(features));
    return with_items(
        inspection, json_pack("{ss sI}", "holds", "features", "width", (json_int_t)features_width(features)),
        features->items);
}

static json_t *inspect_array(const Inspection *inspection, GError **error) {
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Features) features = feature_file_read(
        &(FeatureRequest){.path = inspection->path, .encoding = inspection->encoding, .notes = notes}, error);
    return features ? describe_features(inspection, features) : NULL;
}

static json_t *describe_judgments(const Inspection *inspection, const Judgments *judgments,
                                  const char *format) {
    cli_say(inspection->cli, "Judgments     %zu (%s)\n", judgments->count, format);
    g_autofree bool *present = g_new0(bool, judgments->question_count);
    for (size_t i = 0; i < judgments->count; i++)
        present[judgments->rows[i].question] = true;
    json_t *questions = json_array();
    for (size_t i = 0; i < judgments->question_count; i++) {
        const Question *question = &judgments->questions[i];
        if (present[i])
            json_array_append_new(questions,
                                  json_pack("{ss ss ss}", "task", question->task, "condition",
                                            question->condition, "type", kind_names[question->kind]));
    }
    return with_items(inspection,
                      json_pack("{ss ss sI so}", "holds", "judgments", "format", format, "rows",
                                (json_int_t)judgments->count, "questions", questions),
                      judgments->items);
}

static json_t *describe_table(const Inspection *inspection, const Frame *frame, bool all_numbers) {
    const FrameColumn *keys = frame_find(frame, "item");
    cli_say(inspection->cli, "Table         %zu rows\n", frame->rows);
    if (!keys && inspection->study)
        cli_say(inspection->cli, "%14swithout a column `item`, so no item is matched\n", "");
    json_t *columns = json_array();
    for (size_t i = 0; i < frame->columns->len; i++) {
        const FrameColumn *column = frame->columns->pdata[i];
        if (column == keys)
            continue;
        g_autoptr(Names) values = frame_levels(frame, column);
        size_t missing = 0;
        for (size_t row = 0; row < frame->rows; row++)
            missing += !column->texts[row];
        cli_say(inspection->cli, "%14s%s: %zu different %s, %zu missing%s%s\n", "", column->name,
                names_count(values), column->numbers ? "numbers" : "texts", missing,
                column->fault ? "; " : "", column->fault ? column->fault : "");
        json_array_append_new(columns,
                              json_pack("{ss sb sI sI ss?}", "name", column->name, "numbers",
                                        column->numbers != NULL, "values", (json_int_t)names_count(values),
                                        "missing", (json_int_t)missing, "fault", column->fault));
    }
    json_t *description = json_pack("{ss sI so sb}", "holds", "table", "rows", (json_int_t)frame->rows,
                                    "columns", columns, "all_numbers", all_numbers);
    json_t *by_item = inspection->study ? item_columns_of(frame, inspection->study) : NULL;
    if (by_item)
        json_object_set_new(description, "by_item", by_item);
    g_autoptr(Names) items = keys ? frame_levels(frame, keys) : NULL;
    return items ? with_items(inspection, description, items) : description;
}

static json_t *inspect_table(const Inspection *inspection, GError **error) {
    g_autoptr(Judgments) judgments = judgments_new();
    g_autoptr(GError) as_judgments = NULL, as_features = NULL;
    const char *format = NULL; /* set once the header is recognised */
    if (judgments_read(judgments, inspection->path, &(ReadOptions){.encoding = inspection->encoding}, &format,
                       &as_judgments))
        return describe_judgments(inspection, judgments, format);
    if (format) {
        g_propagate_error(error, g_steal_pointer(&as_judgments));
        return NULL;
    }
    g_autoptr(Features) features =
        feature_table_numbers(inspection->path, NULL, inspection->encoding, &as_features);
    const bool wide = features && features_width(features) > MAX_LISTED_COLUMNS;
    g_autoptr(Frame) frame =
        wide ? NULL : frame_read(inspection->path, inspection->encoding, features ? NULL : error);
    if (features && !(frame && frame_find(frame, "item")))
        return describe_features(inspection, features);
    if (!frame)
        return NULL;
    size_t texts = 0;
    for (size_t i = 0; i < frame->columns->len; i++) {
        const FrameColumn *column = frame->columns->pdata[i];
        texts += !column->numbers && !column->fault;
    }
    /* So many columns of numbers were meant as features, and the user wants to know why they are not. */
    if (!features && texts <= 1 && frame->columns->len > MAX_LISTED_COLUMNS + 1) {
        g_propagate_error(error, g_steal_pointer(&as_features));
        return NULL;
    }
    return describe_table(inspection, frame, features != NULL);
}

static bool run(Cli *cli, GError **error) {
    g_autofree char *list = NULL, *encoding = NULL;
    const GOptionEntry entries[] = {
        {"items", 0, 0, G_OPTION_ARG_FILENAME, &list, "Match its items with those of this table", "FILE"},
        {"encoding", 0, 0, G_OPTION_ARG_FILENAME, &encoding,
         "The encoding of a file that is not UTF-8, such as windows-1252", "NAME"},
        {0},
    };
    if (!cli_parse(cli, entries, error))
        return false;
    g_autoptr(Names) study = list ? item_list_read(list, NULL, error) : NULL;
    if (list && !study)
        return false;
    const Inspection inspection = {cli, cli->args[0], encoding, study};
    const bool weights =
        g_regex_match_simple("\\.(safetensors|pth?|bin)$", inspection.path, G_REGEX_CASELESS, 0);
    json_t *description = weights                                ? inspect_weights(&inspection, error)
                          : feature_file_is_npy(inspection.path) ? inspect_array(&inspection, error)
                                                                 : inspect_table(&inspection, error);
    return description && cli_result(cli, description);
}

const Command command_inspect = {
    .name = "inspect",
    .arguments = "FILE",
    .min_args = 1,
    .max_args = 1,
    .summary = "Say what a file holds, and which of its items do not match",
    .details = "FILE is a table of covariates or features, a .npy, judgments, or a network's weights.\n\n"
               "Example: tercet inspect ages.csv --items embedding.csv\n",
    .group = GROUP_ANALYSIS,
    .run = run,
};
