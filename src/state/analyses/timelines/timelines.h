/* The analysis that records the kernel state as rows of the history, and lists whose they are.
 * Look them up in a TlCatalog (catalog.h). */
#pragma once

#include "state/model/analysis.h"
#include "state/store/history/history.h"

extern const TlAnalysisType tl_timelines_analysis;

typedef struct
{
  TlThreadIdentity identity;
  TlTime death;  /* TL_TIME_NONE if it outlives the trace. */
  TlTime cpu_ns; /* Up to its latest switch, or the end of the trace. */
  guint64 switches;

  /* state: a TlThreadStatus. cpu: a TlCpuId. link: in TL_THREAD_WAIT_CPU, a TlWaker.
   * detail: the TlStringId of the system call that it is in, or of what interrupts it.
   * An idle thread has no row: its CPU's row tells the same. */
  TlRowId row;
  TlRowId priority_row;  /* A counter. */
  TlRowId placement_row; /* cpu: where it runs or last ran. Each boundary is a migration. */
} TlThreadInfo;

/* The states of a CPU's thread row. */
typedef enum
{
  TL_OCCUPANT_ABSENT,
  TL_OCCUPANT_UNKNOWN,
  TL_OCCUPANT_IDLE,
  TL_OCCUPANT_THREAD,
} TlOccupant;

typedef struct
{
  TlCpuId id;
  guint16 host;
  gint32 number;
  TlRowId row;           /* state: a TlCpuStatus. detail: the TlStringId of the submode. */
  TlRowId thread_row;    /* state: a TlOccupant. detail: a TlThreadId. From switch to switch. */
  TlRowId queue_row;     /* A counter of the threads that wait for it. */
  TlRowId frequency_row; /* A counter in kHz, or TL_ROW_NONE. */
} TlCpuInfo;

/* The states of a handler's row. */
typedef enum
{
  TL_ACTIVITY_NONE,
  TL_ACTIVITY_RAISED,
  TL_ACTIVITY_RUNNING,
} TlActivity;

/* An IRQ, vector or softirq on one CPU, or on all those of a host. */
typedef struct
{
  TlHandlerKind kind;
  gint32 number;
  TlStringId name;
  guint16 host;
  TlCpuId cpu; /* TL_CPU_ID_NONE for the sum: running if on any CPU, else raised if on any. */
  TlRowId row; /* state: a TlActivity. cpu: where; in a sum, the CPU that began it. */
} TlHandlerInfo;
