/* The commands that ran on any host, with their results. Safe to share between threads.
 *
 * The signal "added" (const TlLogEntry *) is emitted in the thread that ran the command. */
#pragma once

#include <glib-object.h>

#define TL_TYPE_COMMAND_LOG (tl_command_log_get_type ())
G_DECLARE_FINAL_TYPE (TlCommandLog, tl_command_log, TL, COMMAND_LOG, GObject)

typedef struct
{
  gint64 time; /* When it ended, in microseconds since the epoch. */
  char *host;
  char *command; /* Quoted for a shell. */
  char *result;  /* Its warnings or why it failed; can be empty. */
  gboolean failed;
  gboolean is_query; /* It changed nothing. Only the latest run of a query is kept. */
} TlLogEntry;

TlCommandLog *tl_command_log_new (void);
/* Returns: (transfer none): the log that the windows show. */
TlCommandLog *tl_command_log_get_default (void);

/* Copies @entry, and gives it the current time. */
void tl_command_log_add (TlCommandLog *self, const TlLogEntry *entry);
void tl_command_log_clear (TlCommandLog *self);

/* Returns: (transfer full): TlLogEntry, oldest first. */
GPtrArray *tl_command_log_list (TlCommandLog *self);
