/* The CSV tables that the dashboard and `tercet export` give. */
#pragma once
#include "io/csv_writer.h"
#include "results/bundle_roster.h"
#include "results/results.h"

#include <stdio.h>

typedef struct {
    Store *store;
    Catalog *catalog;
    const Study *study;
    Pool pool;
    Narrowing narrowing;
    Results *results;     /* those to write; if NULL they are computed from what is stored now */
    const Roster *roster; /* for a bundle: whose answers to write, and under what names; otherwise NULL */
} Export;

typedef bool TableWriter(const Export *export, FILE *file, GError **error);
typedef bool TableTest(const Export *export);

typedef struct {
    const char *name, *extension;
    /* Its first columns; NULL for another tool's layout, which is written only on request. */
    const char *starts_with;
    TableWriter *write;
    unsigned kinds;     /* there is one for each task and condition of these; 0 for just one */
    TableTest *applies; /* or NULL if it always does */

} ExportTable;

/* Ends with a NULL name. */
extern const ExportTable export_tables[];

/* By its name, with or without the extension. */
const ExportTable *export_find(const char *name, GError **error);

/* The results of the kinds given, from what is stored now. */
Results *export_results(const Export *export, unsigned kinds, GError **error);

Ledger *export_ledger(const Export *export, GError **error);
/* Visits the roster's answers if there is one, and otherwise the ledger's. */
G_GNUC_WARN_UNUSED_RESULT bool export_read(const Export *export, const Ledger *ledger, EntryVisitor visit,
                                           void *user, GError **error);
/* The names of those answers' items. */
const Names *export_items(const Export *export, const Ledger *ledger);

/* `columns` ends with NULL. */
void export_put_header(CsvWriter *csv, const char *const *columns);
