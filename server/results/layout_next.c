/* NEXT's responses.csv, for triplets or pairs. */
#include "results/export_layouts.h"
#include "results/layout.h"
#include "study/targets.h"

enum { UID_DIGITS = 30 };

typedef struct {
    Hex128 experiment;
    uint32_t *index; /* by item number */
} Next;

static int compare_paths(const void *a, const void *b, void *names) {
    return strcmp(names_get(names, *(const uint32_t *)a), names_get(names, *(const uint32_t *)b));
}

static bool has_extension(const Study *study, uint32_t item) {
    return strchr(names_get(study->item_names, item), '.');
}

/* NEXT numbers files by their paths as plain text, so 10.png comes before 2.png. */
static GArray *next_order(const Study *study) {
    GArray *order = layout_order(study);
    unsigned files = 0;
    for (; files < order->len; files++) {
        const uint32_t item = g_array_index(order, uint32_t, files);
        if (study->task_count ? !study_item(study, item)->file : !has_extension(study, item))
            break;
    }
    if (files)
        qsort_r(order->data, files, sizeof(uint32_t), compare_paths, study->item_names);
    return order;
}

static void start(Layout *layout) {
    Next *next = layout->user;
    next->experiment = secret_hash_text(layout->study->name);
    next->experiment.text[UID_DIGITS] = '\0';
    g_autoptr(GArray) order = next_order(layout->study);
    next->index = targets_invert((uint32_t *)order->data, order->len);
    const bool triplets = layout->kind == KIND_TRIPLET;
    fprintf(layout->csv.file,
            ",alg_id,alg_label,%sexp_uid,left_id,network_delay,participant_uid,query_uid,response_time,"
            "right_id,%starget_left,target_right,target_winner,"
            "timestamp_answer_received,timestamp_query_generated,winner_id\n",
            triplets ? "center_id," : "", triplets ? "target_center," : "");
}

static void put(Layout *layout, const LayoutRow *row) {
    const Next *next = layout->user;
    const Answer *answer = row->answer;
    CsvWriter *csv = &layout->csv;
    const bool triplets = layout->kind == KIND_TRIPLET, validation = answer->role == ROLE_VALIDATION;
    const bool adaptive = answer->sampler == SAMPLER_ADAPTIVE;
    const uint32_t *index = next->index;
    csv_put_integer(csv, (int64_t)layout->written);
    csv_put_text(csv, validation ? "ValidationSampling"
                      : adaptive ? "Adaptive"
                      : triplets ? "RandomSampling"
                                 : "BR_Random");
    csv_put_text(csv, validation                  ? "Validation"
                      : answer->role == ROLE_TEST ? "Test"
                      : adaptive                  ? "Adaptive"
                                                  : "Random");
    if (triplets)
        csv_put_integer(csv, index[answer->head]);
    csv_put_text(csv, next->experiment.text);
    csv_put_integer(csv, index[row->left]);
    csv_put_text(csv, NULL);
    g_autofree char *participant = g_strconcat(next->experiment.text, "_", row->person->name, NULL);
    g_autofree char *query = g_strdup_printf("%s-%u", participant, answer->n);
    csv_put_text(csv, participant);
    csv_put_text(csv, secret_hash_text(query).text);
    csv_put_number(csv, round(answer->rt_ms * 1000) / 1e6);
    csv_put_integer(csv, index[row->right]);
    const uint32_t shown[] = {answer->head, row->left, row->right, row->judgment.winner};
    for (size_t i = !triplets; i < G_N_ELEMENTS(shown); i++)
        csv_put_text(csv, names_get(layout->study->item_names, shown[i]));
    csv_put_text(csv, layout_time(answer->answered_at, ' ').text);
    csv_put_text(csv, NULL);
    csv_put_integer(csv, index[row->judgment.winner]);
    csv_end_row(csv);
}

bool export_next(const Export *export, FILE *file, GError **error) {
    Next next = {0};
    const bool ok =
        layout_write(&(Layout){"NEXT", 1U << KIND_TRIPLET | 1U << KIND_PAIR, start, put, .user = &next},
                     export, file, error);
    g_free(next.index);
    return ok;
}
