/* Writes the lines of `replay`: as indented calls for people, or as rows for programs. */
#pragma once

#include "cli/cli.h"
#include "state/calls/call.h"

typedef enum
{
  TL_LINE_ENTRY,
  TL_LINE_EXIT,
  TL_LINE_CALL, /* An entry, and its exit right after. */
  TL_LINE_NOTE,
  TL_LINE_BACKTRACE,
  TL_LINE_UNFINISHED,
} TlLineKind;

typedef struct
{
  TlLineKind kind;
  TlTime time;
  TlTime duration; /* Of an exit, a call or an unfinished one. */
  gint64 tid;
  guint depth;
  guint64 address;
  gboolean is_schedule;
  const char *thread;
  const char *name;
  const char *arguments; /* These two are nullable. */
  const char *result;
} TlReplayLine;

typedef struct _TlReplayWriter TlReplayWriter;

/* @columns is the value of --columns, or NULL. Returns: (nullable) */
TlReplayWriter *tl_replay_writer_new (TlCli *cli, const char *columns, gboolean with_comments,
                                      GError **error);
void tl_replay_writer_free (TlReplayWriter *self);

/* Before the first line. */
void tl_replay_writer_begin (TlReplayWriter *self);

/* The unfinished calls come last, by task. Returns: FALSE once writing has failed. */
gboolean tl_replay_writer_add (TlReplayWriter *self, const TlReplayLine *line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlReplayWriter, tl_replay_writer_free)
