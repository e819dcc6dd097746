/* The server's log, on standard error. It is often kept for years and read by many, so nothing that a visitor
 * sent belongs in it: no address, id, token or password. */
#pragma once
#include <glib.h>
#include <stdint.h>

/* One line, after the time in UTC. */
void log_line(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* For what a visitor can cause at will: at most one line a minute for each `quiet_until`, which starts at 0.
 */
void log_seldom(_Atomic int64_t *quiet_until, const char *text);
