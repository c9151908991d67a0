/* The rows of tl_replay_table, for a caller that streams the lines instead of storing them. */
#pragma once

#include "state/analyses/calls/listing/call-lines.h"

/* A TlCallLine, with the cells that differ from its members. */
typedef struct
{
  TlCallLine line;
  gint64 tid;
  const char *kind;
  TlTime duration;
} TlReplayRow;

TlReplayRow tl_replay_row (const TlCallLine *line);
