/* What the exports in other tools' layouts share. */
#pragma once
#include "results/export.h"
#include "system/time_text.h"

typedef struct Layout Layout;

typedef struct {
    const Answer *answer;
    const Person *person;
    Judgment judgment;
    uint32_t left, right; /* by number where the sides are unknown, so that they give nothing away */
} LayoutRow;

struct Layout {
    const char *tool;
    unsigned kinds; /* that it can hold */
    /* Called once the question is known, and then for each row. */
    void (*start)(Layout *layout);
    void (*put)(Layout *layout, const LayoutRow *row);
    void *user;

    /* The rest is filled in before `start`. */
    CsvWriter csv;
    const Study *study;
    uint32_t *index; /* by item number, following layout_order */
    JudgmentKind kind;
    size_t rows, written, people;
    int64_t first_answer_at;
};

/* Fails if the export asks for more than one task or condition. */
G_GNUC_WARN_UNUSED_RESULT bool layout_write(Layout *layout, const Export *export, FILE *file, GError **error);

/* The items in the order of their indices. Those of a study that only holds imports are sorted as SALMON
 * sorts files, so that items named 0, 1, 2 and so on keep those numbers. */
GArray *layout_order(const Study *study);

/* 2023-11-14 22:14:20.750000, with `separator` after the date; "" for a time of 0. */
TimeText layout_time(int64_t ms, char separator);
