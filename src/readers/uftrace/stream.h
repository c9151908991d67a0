/* The tracefiles of a uftrace recording. Each kind of file has its own way to fill a batch. */
#pragma once

#include "core/base/hints.h"
#include "readers/common/file-pool.h"
#include "readers/uftrace/recording.h"

typedef struct _TlUftraceStream TlUftraceStream;

/* A piece of a stream's file that is being parsed into a batch. */
typedef struct
{
  TlUftraceStream *stream;
  TlUftraceRecording *recording;
  TlBatch *batch;
  guint8 *bytes; /* @size of them, and TL_EVENT_PADDING more. */
  gsize size;
  guint64 offset;   /* Of @bytes in the file. */
  gboolean is_last; /* The file ends with it. */
  TlTime time;      /* Of the latest record. */
  TlTime shift;     /* What was added to that record's own time, after the clock jumped back. */
  gboolean has_gap; /* A batch holds only one, so the parser should stop. */
} TlUftraceChunk;

/* Adds the chunk's first records to its batch. Returns: how many bytes it used, which is 0 only if
 * the first record is not whole. */
typedef gsize (*TlUftraceParseFunc) (TlUftraceChunk *chunk);

/* How a file of the kernel's ring buffer is laid out. */
typedef struct
{
  guint page_size;
  guint long_size;
  guint ids[2]; /* Of entries, then exits. */
  guint address_offsets[2];
} TlUftraceKernelFormat;

struct _TlUftraceStream
{
  TlTracefile tracefile;

  TlUftraceRecording *recording;
  TlPooledFile *file; /* NULL for the changes of task.txt. */
  TlUftraceParseFunc parse;
  gint32 pid; /* These two are for a thread's file. */
  gint32 tid;
  TlUftraceKernelFormat kernel;

  GMutex lock;
  GArray *marks; /* Of the batches read so far, in order. */
};

/* Takes over @file. */
TlUftraceStream *tl_uftrace_stream_new (TlUftraceRecording *recording, const char *name,
                                        TlPooledFile *file, TlUftraceParseFunc parse);

/* Returns: the time that the next record gets if it is stamped @time. Times never go back, and stay
 * within what a TlTime holds. */
static inline TlTime
tl_uftrace_chunk_place (const TlUftraceChunk *chunk, guint64 time)
{
  TlTime placed = (TlTime) time;

  if (TL_UNLIKELY (placed < chunk->time))
    placed = MAX (tl_time_shift (placed, chunk->shift), chunk->time);
  return MIN (placed, TL_TIME_MAX - 1);
}

/* For a record whose @time is before that of the latest one. */
void tl_uftrace_chunk_follow_jump (TlUftraceChunk *chunk, TlTime time);

static inline void
tl_uftrace_chunk_add (TlUftraceChunk *chunk, const TlEventClass *klass, guint64 time,
                      guint8 *payload, gint32 pid, gint32 tid)
{
  if (TL_UNLIKELY ((TlTime) time < chunk->time))
    tl_uftrace_chunk_follow_jump (chunk, (TlTime) time);
  else
    chunk->shift = 0;

  TlEvent *event = tl_batch_append (chunk->batch);

  chunk->time = tl_uftrace_chunk_place (chunk, time);
  event->time = chunk->time;
  event->klass = klass;
  event->payload = payload;
  event->cpu = chunk->stream->tracefile.cpu;
  tl_uftrace_put_uint (payload + TL_UFTRACE_PID, (guint32) pid | (guint64) tid << 32, 8);
}

/* Each adds a gap from the latest record to @until, or to the end of the recording if that is
 * TL_TIME_MAX. A second one in a chunk lengthens the first. @n_events is 0 if it is not known. */
void tl_uftrace_chunk_add_loss (TlUftraceChunk *chunk, guint64 n_events, guint64 until);
void tl_uftrace_chunk_add_damage (TlUftraceChunk *chunk, gsize position, guint64 until,
                                  const char *cause);

/* TID.dat */
gsize tl_uftrace_parse_thread (TlUftraceChunk *chunk);

/* perf-cpuN.dat */
gsize tl_uftrace_parse_perf (TlUftraceChunk *chunk);
gboolean tl_uftrace_perf_has_switches (TlUftraceStream *stream);

/* kernel-cpuN.dat */
gsize tl_uftrace_parse_kernel (TlUftraceChunk *chunk);
gboolean tl_uftrace_kernel_read_format (const TlUftraceFolder *folder,
                                        TlUftraceKernelFormat *format);
