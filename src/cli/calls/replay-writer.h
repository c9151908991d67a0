/* Writes the lines of `replay`: as indented calls for people, or as rows for programs. */
#pragma once

#include "cli/calls/call-options.h"

typedef struct _TlReplayWriter TlReplayWriter;

/* @columns is the value of --columns, or NULL. Returns: (nullable) */
TlReplayWriter *tl_replay_writer_new (TlCli *cli, const char *columns, GError **error);
void tl_replay_writer_free (TlReplayWriter *self);

/* It warns if there is no line. */
gboolean tl_replay_writer_write (TlReplayWriter *self, const TlCallSubject *subject,
                                 GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlReplayWriter, tl_replay_writer_free)
