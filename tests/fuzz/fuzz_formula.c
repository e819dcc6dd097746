/* R's formulas and conditions, parsed and then evaluated on a small table. */
#include "harness.h"

#include "stats/formula.h"

enum { COMPLETE_ROWS = 5 };

static const char table[] = "item,y,x,z,g,flag,two words\n"
                            "a,1,0.5,-1,u,TRUE,3\nb,2,1.5,0,v,FALSE,1\nc,4,2,1e300,w,TRUE,4\n"
                            "d,3,7,2,u,FALSE,1\ne,0,9,2,v,TRUE,5\nf,NA,NA,NA,NA,NA,NA\n";

/* As a regression does, it leaves out the rows in which a variable is missing. */
static void design(const Formula *formula, const Frame *frame) {
    GError *error = NULL;
    bool missing[COMPLETE_ROWS] = {0};
    for (size_t i = 0; i < formula->variables->len; i++) {
        g_autoptr(Variable) variable = variable_evaluate(formula->variables->pdata[i], frame, NULL, &error);
        if (!outcome(variable, &error))
            return;
        for (size_t row = 0; row < COMPLETE_ROWS; row++)
            missing[row] |= variable_is_missing(variable, row);
    }
    size_t rows[COMPLETE_ROWS], count = 0;
    for (size_t row = 0; row < COMPLETE_ROWS; row++)
        if (!missing[row])
            rows[count++] = row;
    if (!count)
        return;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Matrix) matrix = formula_design(formula, frame, rows, count, NULL, names, &error);
    if (outcome(matrix, &error))
        g_assert_cmpuint(matrix->cols, ==, names->len);
}

void fuzz_one(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(Frame) frame = frame_read(scratch_file("table.csv", table, strlen(table)), NULL, NULL);
    GError *error = NULL;
    g_autoptr(Formula) formula = formula_parse(text, &error);
    if (outcome(formula, &error))
        design(formula, frame);
    size_t undecided;
    outcome(variable_select_rows(frame, text, &undecided, &error), &error);
}
