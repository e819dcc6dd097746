/* The route table, and the handlers that it names. */
#pragma once
#include "http/request.h"
#include "results/export.h"

/* Ends with a NULL method. */
extern const Route routes[];

/* visits.c */
Handler enrol_post, captcha_post, consent_post, answers_post, exit_post;
/* meter.c */
Handler health_get, metrics_get;
/* files.c */
Handler home_get, participant_page_get, dashboard_get, asset_get, media_get;
/* explore.c */
Handler thumbnail_get, columns_get;
/* sessions.c */
Handler session_get, session_post, session_delete, invitation_post, password_post, own_password_post;
/* people.c */
Handler people_get, person_invite_post, person_link_post, person_post, person_delete, tokens_get, token_post,
    token_delete, members_get, member_post, changes_get;
/* studies.c */
Handler studies_get, status_get, items_get, links_get, embedding_get, quality_get, categories_get,
    samplers_get, export_get, simulated_delete;
/* participants.c */
Handler participant_get, ruling_post;
/* erasure.c */
Handler erasure_post;
/* roll.c */
Handler participants_get, roll_get, screening_get, screening_put;
/* progress.c */
Handler progress_get, coverage_get, broken_get;
/* closing.c */
Handler closing_delete;
/* The stopping rule with `closed`, `closed_at`, `reason` and `reopened_at`; or JSON's null. */
json_t *closing_describe(const Study *study, Store *store);
/* payments.c */
Handler payment_post;
/* jobs.c */
Handler upload_post, import_post, bundle_post, report_post, plan_post, job_get, job_delete, job_file_get,
    job_files_delete;
/* Starts a job as the caller's, and as part of the route's study if it has one. Every job starts here. */
bool reply_new_job(Request *request, Order order, GError **error);
/* Turns the body's members, which must be among `options` or be called `other`, into options of the command,
 * and starts it. An option that ends with = takes a value. Each is one word, so no value can pass for
 * another. */
bool start_job(Request *request, GStrvBuilder *words, const char *const *options, const char *other,
               Order order, GError **error);
/* setup.c */
Handler templates_get, setup_get, source_check_post, source_put, copy_post, withdrawn_post, files_post,
    rehearsal_post, state_put;
/* analyses.c */
Handler analysis_post, analyses_get, networks_get;
/* salmon.c */
Handler salmon_query_get, salmon_answer_post, salmon_config_get, salmon_meta_get, salmon_responses_get,
    salmon_embeddings_get;
/* The study that the routes without a star are about. */
const char *salmon_root_name(const Request *request, GError **error);

/* download.c: replies with an export, under a file name that needs no quoting. */
bool reply_download(Request *request, TableWriter *write, const Export *export, const char *name,
                    GError **error);
/* The same for an open file, which it takes over. */
bool reply_attachment(Request *request, int descriptor, const char *name);
