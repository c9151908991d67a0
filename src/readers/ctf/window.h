/* Finds the events in the part of a packet that a batch holds. Reading spends its time here. */
#pragma once

#include "core/batch.h"
#include "readers/ctf/preamble.h"

typedef enum
{
  TL_CTF_STOP_END,   /* Of the packet. */
  TL_CTF_STOP_SHORT, /* The next event is not all in the window. */
  TL_CTF_STOP_FAULT, /* The cursor has the reason. */
  TL_CTF_STOP_UNKNOWN_ID,
  TL_CTF_STOP_ZEROS,
  TL_CTF_STOP_BAD_TIME,
  TL_CTF_STOP_EMPTY_EVENT,
} TlCtfStop;

/* A batch's reader data. Decoding an event goes back to it. */
typedef struct
{
  TlCtfPreamble preamble;
  gconstpointer entry; /* Whose preamble that is, or NULL. */

  TlCtfCursor cursor; /* Over the batch's buffer. */
  guint64 content_end;
  gboolean loss_is_told; /* That of the packet. */
  gint32 cpu;
  TlTime floor;            /* The latest time so far. Earlier events are moved to it... */
  gboolean time_went_back; /* ...and set this. */
  TlTime limit;
  guint64 unknown_id;
} TlCtfWindow;

/* Appends the events from the cursor on, and leaves the cursor before the first that it cannot. */
TlCtfStop tl_ctf_window_read (TlCtfWindow *self, TlBatch *batch);
