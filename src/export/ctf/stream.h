/* Writes a range of a tracefile as a stream file. */
#pragma once

#include "core/trace/tracefile.h"
#include "export/ctf/classes.h"

#include <gio/gio.h>
#include <stdio.h>

/* What the streams of one exported trace share. */
typedef struct
{
  TlRange range;     /* As it was asked for. */
  TlRange span;      /* The part of it in which the trace was recording. */
  TlTime last_event; /* In the range. */
  TlTime origin;     /* The clock counts nanoseconds from here. */
  gboolean has_gaps;
  GCancellable *cancellable;
} TlCtfPart;

#define TL_CTF_PACKET_HEADER "struct { u32 magic; u32 stream_id; u32 stream_instance_id; }"

/* Appends the `stream` block for tracefiles like @tracefile. */
void tl_ctf_stream_class_declare (GString *out, const TlCtfPart *part, guint id,
                                  const TlTracefile *tracefile);

/* Returns: FALSE, with the reason in errno, if writing to @file fails. */
gboolean tl_ctf_stream_write (FILE *file, const TlCtfPart *part, TlTracefile *tracefile,
                              guint stream_class, TlCtfClasses *classes);
