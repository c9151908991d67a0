/* Splits one line of ftrace text into its parts. */
#pragma once

#include "core/timestamp.h"

typedef enum
{
  TL_FTRACE_LINE_UNKNOWN,
  TL_FTRACE_LINE_COMMENT, /* Also a blank line, or one of trace-cmd's headers. */
  TL_FTRACE_LINE_EVENT,
  TL_FTRACE_LINE_LOSS,
} TlFtraceLineKind;

typedef struct
{
  guint cpu;
  guint64 n_lost; /* 0 if they were not counted. */

  const char *comm;
  gsize comm_length;
  gint64 tid;
  TlTime time;
  gsize body; /* Where the event's name begins in the line. */
} TlFtraceLine;

TlFtraceLineKind tl_ftrace_line_parse (const char *text, TlFtraceLine *line);
