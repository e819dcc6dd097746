/* Sets a platform's list against what the real participants did here. It stores nothing, and rejects nobody.
 */
#pragma once
#include "io/table.h"
#include "study/study.h"

typedef struct {
    const char *bonus; /* an amount for everybody, the name of a column in the list, or NULL */
    bool wrong_codes;  /* pay those who finished here but gave another code */
} PaymentOptions;

/* {columns, groups, people, files}, as docs/openapi.yaml describes. The table has just been opened. */
json_t *payment_review(Store *store, const Study *study, Table *table, PaymentOptions options,
                       GError **error);
