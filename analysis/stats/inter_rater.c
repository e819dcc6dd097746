#include "stats/inter_rater.h"

#include "base/rng.h"
#include "base/simd.h"
#include "stats/distributions.h"

#include <math.h>

void checklist_free(Checklist *checklist) {
    if (!checklist)
        return;
    names_free(checklist->items);
    names_free(checklist->raters);
    names_free(checklist->features);
    names_free(checklist->ignored);
    g_free(checklist->item);
    g_free(checklist->rater);
    g_array_unref(checklist->ticks);
    g_free(checklist->by_item);
    g_free(checklist->total);
    g_free(checklist);
}

typedef struct {
    const FrameColumn *item, *rater, *excluded, *task, *total;
    GPtrArray *features;
} Layout;

static double tick_in_words(const char *text) {
    static const char *const words[] = {"FALSE", "TRUE", "no", "yes", "0", "1", "-", "x"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(text, words[i]) == 0)
            return (double)(i % 2);
    return NAN;
}

/* NaN if the cell is no tick. */
static inline double tick_at(const FrameColumn *column, size_t row) {
    if (column->numbers)
        return isnan(column->numbers[row]) ? 0 : column->numbers[row];
    return column->texts[row] ? tick_in_words(column->texts[row]) : 0;
}

static bool holds_remarks(const Frame *frame, const FrameColumn *column) {
    for (size_t row = 0; row < frame->rows; row++)
        if (column->texts[row] && !isnan(tick_at(column, row)))
            return false;
    return !column->numbers;
}

static inline bool read_tick(const Frame *frame, const FrameColumn *column, size_t row, double *tick,
                             GError **error) {
    *tick = tick_at(column, row);
    return *tick * (1 - *tick) == 0 || /* 0 or 1, without a branch on which */
           tercet_fail(error, TERCET_ERROR_INPUT, "%s: line %zu: %s is \"%s\", but should be 0 or 1",
                       frame->name, frame->lines[row], column->name, column->texts[row]);
}

/* The rating's item and rater are set already. */
static bool add_rating(Checklist *checklist, const Frame *frame, const Layout *layout, size_t row,
                       GError **error) {
    const size_t item = checklist->item[checklist->count], features = layout->features->len;
    const bool by_first = checklist->rater[checklist->count] == 0;
    g_array_set_size(checklist->ticks, names_count(checklist->items) * features);
    double total = 0;
    for (size_t f = 0; f < features; f++) {
        double tick;
        if (!read_tick(frame, layout->features->pdata[f], row, &tick, error))
            return false;
        Ticks *ticks = &g_array_index(checklist->ticks, Ticks, item * features + f);
        ticks->all += (uint32_t)tick;
        ticks->by_first += by_first * (uint32_t)tick;
        total += tick;
    }
    const double stated = layout->total && layout->total->numbers ? layout->total->numbers[row] : NAN;
    if (!features)
        total = stated;
    if (isnan(total))
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "%s: line %zu has no features, and no number for its total", frame->name,
                           frame->lines[row]);
    if (!isnan(stated) && stated != total)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "%s: line %zu: the total is %g, but the ticks come to %g", frame->name,
                           frame->lines[row], stated, total);
    checklist->total[checklist->count++] = total;
    moments_add(&checklist->by_item[item], total);
    return true;
}

static bool add_ratings(Checklist *checklist, const Frame *frame, const Layout *layout, bool keep_excluded,
                        GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t row = 0; row < frame->rows; row++) {
        if (!layout->item->texts[row] || !layout->rater->texts[row])
            return tercet_fail(error, TERCET_ERROR_INPUT, "%s: line %zu lacks its item or its rater",
                               frame->name, frame->lines[row]);
        if (layout->task && g_strcmp0(layout->task->texts[row], layout->task->texts[0]) != 0)
            return tercet_fail(error, TERCET_ERROR_INPUT,
                               "%s has several tasks; choose one with --where 'task_name == \"NAME\"'",
                               frame->name);
        double excluded = 0;
        if (layout->excluded && !keep_excluded && !read_tick(frame, layout->excluded, row, &excluded, error))
            return false;
        if (excluded == 1) {
            checklist->excluded++;
            continue;
        }
        const uint64_t item = checklist->item[checklist->count] =
            names_add(checklist->items, layout->item->texts[row]);
        const uint64_t rater = checklist->rater[checklist->count] =
            names_add(checklist->raters, layout->rater->texts[row]);
        if (!g_hash_table_add(seen, GSIZE_TO_POINTER(rng_mix(item << 32 | rater))))
            checklist->repeated++;
        else if (!add_rating(checklist, frame, layout, row, error))
            return false;
    }
    return checklist->count ||
           tercet_fail(error, TERCET_ERROR_INPUT, "every row of %s is excluded", frame->name);
}

Checklist *checklist_new(const Frame *frame, bool keep_excluded, GError **error) {
    g_autoptr(GPtrArray) features = g_ptr_array_new();
    Layout layout = {frame_need(frame, "item", error), NULL,
                     frame_find(frame, "excluded"),    frame_find(frame, "task_name"),
                     frame_find(frame, "total"),       features};
    if (!layout.item ||
        !(layout.rater = frame_need(frame, frame_find(frame, "rater") ? "rater" : "participant", error)))
        return NULL;
    g_autoptr(Checklist) checklist = g_new(Checklist, 1);
    *checklist = (Checklist){.items = names_new(),
                             .raters = names_new(),
                             .features = names_new(),
                             .ignored = names_new(),
                             .item = g_new(uint32_t, frame->rows),
                             .rater = g_new(uint32_t, frame->rows),
                             .ticks = g_array_new(FALSE, TRUE, sizeof(Ticks)),
                             .total = g_new(double, frame->rows),
                             .by_item = g_new0(Moments, frame->rows)};
    for (size_t i = 0; i < frame->columns->len; i++) {
        const FrameColumn *column = frame->columns->pdata[i];
        if (!frame_need(frame, column->name, error))
            return NULL;
        if (column != layout.item && column != layout.rater && column != layout.excluded &&
            column != layout.task && column != layout.total && !frame_same_name(column->name, "condition") &&
            !g_str_equal(column->name, "X")) { /* R's name for row numbers */
            const bool remarks = holds_remarks(frame, column);
            if (!remarks)
                g_ptr_array_add(features, (void *)column);
            names_add(remarks ? checklist->ignored : checklist->features, column->name);
        }
    }
    /* In a study's export, which names its task, nobody typed the raters' names. */
    const bool ok = add_ratings(checklist, frame, &layout, keep_excluded, error) &&
                    (layout.task || frame_check_spelling(layout.rater->name, checklist->raters, error));
    return ok ? g_steal_pointer(&checklist) : NULL;
}

Intraclass checklist_intraclass(const Checklist *checklist) {
    const Moments *items = checklist->by_item;
    const double count = (double)names_count(checklist->items);
    Moments all = {0};
    for (size_t i = 0; i < checklist->count; i++)
        moments_add(&all, checklist->total[i]);
    double inside = 0, squared_counts = 0;
    for (size_t i = 0; i < names_count(checklist->items); i++) {
        inside += items[i].squares;
        squared_counts += items[i].count * items[i].count;
    }
    const double between = (all.squares - inside) / (count - 1), within = inside / (all.count - count);
    const double usual = (all.count - squared_counts / all.count) / (count - 1);
    return (Intraclass){(between - within) / (between + (usual - 1) * within), (between - within) / between};
}

FeatureAgreement checklist_feature(const Checklist *checklist, size_t feature) {
    const size_t features = names_count(checklist->features);
    double count = 0, ticked = 0, agreement = 0, first_ticked = 0;
    for (size_t i = 0; i < names_count(checklist->items); i++) {
        const Ticks ticks = g_array_index(checklist->ticks, Ticks, i * features + feature);
        const double ratings = checklist->by_item[i].count;
        if (ratings > 1) {
            count++;
            ticked += ticks.all / ratings;
            agreement += 1 - 2 * (ratings - ticks.all) * ticks.all / (ratings * (ratings - 1));
            first_ticked += ticks.by_first;
        }
    }
    const double a = (names_count(checklist->raters) == 2 ? first_ticked : ticked) / count,
                 b = 2 * ticked / count - a, chance = a * b + (1 - a) * (1 - b);
    return (FeatureAgreement){ticked / count, agreement / count, (agreement / count - chance) / (1 - chance)};
}

/* As by joint_add, whose divisions would take most of the time of many raters' pairs. */
SIMD_DISPATCH static JointMoments joint_of(const double *x, const double *y, size_t count) {
    size_t first = 0;
    while (first < count && isnan(x[first] + y[first]))
        first++;
    /* Measured from the first values, a rater who never varies has a spread of exactly 0. */
    const double x_from = first < count ? x[first] : 0, y_from = first < count ? y[first] : 0;
    double n = 0, sx = 0, sy = 0, xx = 0, yy = 0, xy = 0;
#pragma omp simd reduction(+ : n, sx, sy, xx, yy, xy)
    for (size_t i = first; i < count; i++) {
        const bool both = !isnan(x[i] + y[i]);
        const double a = both ? x[i] - x_from : 0, b = both ? y[i] - y_from : 0;
        n += both ? 1.0 : 0.0;
        sx += a;
        sy += b;
        xx += a * a;
        yy += b * b;
        xy += a * b;
    }
    return (JointMoments){
        {n, x_from + sx / n, xx - sx * sx / n}, {n, y_from + sy / n, yy - sy * sy / n}, xy - sx * sy / n};
}

RaterPair rater_pair(const double *x, const double *y, size_t count) {
    const JointMoments joint = joint_of(x, y, count);
    const double n = joint.x.count, r = CLAMP(joint_correlation(joint), -1, 1);
    const double reach = n > 3 ? normal_quantile(0.975) / sqrt(n - 3) : NAN;
    const double p = 2 * t_tail(fabs(r) * sqrt((n - 2) / (1 - r * r)), n - 2);
    return (RaterPair){
        (size_t)n, r, tanh(atanh(r) - reach), tanh(atanh(r) + reach), p, joint.x.mean - joint.y.mean};
}
