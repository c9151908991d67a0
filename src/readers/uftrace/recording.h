/* A uftrace recording as a trace: its event classes, and how their events lie in a batch.
 *
 * Records are rewritten where they were read, so that the fields which analyses need are plain
 * little-endian integers. Names and values are worked out when an event is decoded. */
#pragma once

#include "readers/uftrace/specs.h"

#define TL_UFTRACE_CHANNEL "uftrace"

/* Offsets in an event's payload. */
enum
{
  TL_UFTRACE_PID = 0,
  TL_UFTRACE_TID = 4,

  TL_UFTRACE_DEPTH = 8, /* In a thread's records. */
  TL_UFTRACE_ADDRESS = 10,
  TL_UFTRACE_VALUES = 16,
  TL_UFTRACE_NOTE_DATA = 18, /* After their length. */

  TL_UFTRACE_NUMBER = 8, /* In the others: 8 bytes, and then any text. */
  TL_UFTRACE_TEXT = 16,
};

#define TL_UFTRACE_ADDRESS_SIZE 6
/* The text of an exec is its session in this many bytes, and then its path. */
#define TL_UFTRACE_SESSION_SIZE 32

typedef enum
{
  TL_UFTRACE_CLASS_ENTRY,
  TL_UFTRACE_CLASS_EXIT,
  TL_UFTRACE_CLASS_ENTRY_WITH_VALUES,
  TL_UFTRACE_CLASS_EXIT_WITH_VALUES,
  TL_UFTRACE_CLASS_KERNEL_ENTRY,
  TL_UFTRACE_CLASS_KERNEL_EXIT,
  TL_UFTRACE_CLASS_EXEC,
  TL_UFTRACE_CLASS_FORK,
  TL_UFTRACE_CLASS_LOAD,
  TL_UFTRACE_CLASS_NAME,
  TL_UFTRACE_CLASS_TASK_EXIT,
  TL_UFTRACE_CLASS_OTHER_NOTE,
  TL_UFTRACE_CLASS_SWITCH_OUT,
  TL_UFTRACE_CLASS_SWITCH_IN,
  TL_UFTRACE_N_CLASSES,
} TlUftraceClass;

/* An event that uftrace notes among a thread's calls. */
typedef struct
{
  const TlEventClass *klass;
  guint n_numbers; /* Its data is this many integers, */
  guint size;      /* each of this many bytes. */
} TlUftraceNote;

/* Its trace owns it. */
typedef struct
{
  TlUftraceFolder *folder;
  TlUftraceSessions *sessions;
  TlUftraceSpecs *specs;
  TlRange bounds; /* When it was recording. It is empty if the header does not say for how long. */
  const TlEventClass *classes[TL_UFTRACE_N_CLASSES];
  GHashTable *notes; /* TlUftraceNote, by uftrace's number. */
} TlUftraceRecording;

TlUftraceRecording *tl_uftrace_recording_open (const char *path, GError **error);
void tl_uftrace_recording_free (TlUftraceRecording *self);

void tl_uftrace_recording_add_classes (TlUftraceRecording *self, TlTrace *trace,
                                       gboolean has_switches);

static inline void
tl_uftrace_put_uint (guint8 *bytes, guint64 number, guint size)
{
  number = GUINT64_TO_LE (number);
  memcpy (bytes, &number, size);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlUftraceRecording, tl_uftrace_recording_free)
