#include "views/kernel/styles.h"

#include "core/base/time-unit.h"
#include "core/text/time-format.h"
#include "state/analyses/timelines/names.h"
#include "views/kernel/colours.h"
#include "views/kernel/describe.h"

#include <glib/gi18n.h>

#define FULL 1.0f
#define HALF 0.5f
#define LINE 0.12f
#define HAIRLINE 0.01f
#define UNKNOWN_LOOK                                                                               \
  {                                                                                                \
    N_ ("Unknown"), TL_COLOURS_UNKNOWN, HALF, TL_LOOK_QUIET | TL_LOOK_DOTTED                       \
  }
#define IDLE_LOOK                                                                                  \
  {                                                                                                \
    N_ ("Idle"), TL_COLOURS_IDLE, HAIRLINE, TL_LOOK_QUIET                                          \
  }

#define KHZ_PER_GHZ 1e6
#define KHZ_PER_MHZ 1e3

const TlGutterColumn tl_thread_columns[] = {
  [TL_THREAD_COLUMN_NAME] = { N_ ("Process") },
  [TL_THREAD_COLUMN_TID] = { N_ ("TID"), "000000" },
  [TL_THREAD_COLUMN_PTID] = { N_ ("PTID"), "000000" },
  [TL_THREAD_COLUMN_BIRTH] = { N_ ("Birth"), "  00:00:00.000" },
  { NULL },
};

/* To the millisecond; the interval's tooltip has every digit. */
static void
append_birth (TlAxis *axis, TlTime birth, GString *text)
{
  if (tl_time_unit_is_tick ())
    {
      g_autofree char *offset = tl_duration_format (birth - tl_axis_get_origin (axis));

      g_string_append (text, offset);
      return;
    }

  g_autofree char *time = tl_axis_format_time (axis, birth);
  const char *point = strchr (time, '.');

  g_string_append_len (text, time, point ? point + strlen (".000") - time : -1);
}

static void
fill_thread_cell (const TlRow *row, guint column, TlScene *scene, GString *text)
{
  const TlThreadIdentity *thread = &tl_catalog_get_thread (row->data, row->thread)->identity;

  if (column == TL_THREAD_COLUMN_TID)
    g_string_append_printf (text, "%d", thread->tid);
  else if (column == TL_THREAD_COLUMN_PTID && thread->ptid != TL_TID_NONE)
    g_string_append_printf (text, "%d", thread->ptid);
  else if (column == TL_THREAD_COLUMN_BIRTH && thread->birth != TL_TIME_NONE)
    append_birth (scene->axis, thread->birth, text);
}

/* The system call or the interrupt. */
static void
label_detail (const TlRow *row, const TlPayload *payload, GString *text)
{
  const TlCatalog *catalog = row->data;

  g_string_append (text, tl_string_table_get (catalog->strings, payload->detail));
}

static void
label_occupant (const TlRow *row, const TlPayload *payload, GString *text)
{
  const TlThreadInfo *thread = tl_catalog_get_thread (row->data, payload->detail);

  if (thread == NULL || payload->state != TL_OCCUPANT_THREAD)
    return;

  g_autofree char *name = tl_thread_name_format (thread->identity.name, thread->identity.tid);

  g_string_append (text, name);
}

static TlColour
pick_occupant_colour (const TlRow *row, const TlPayload *payload, const TlPalette *palette)
{
  const TlThreadInfo *thread = tl_catalog_get_thread (row->data, payload->detail);

  return tl_palette_pick (palette, thread ? thread->identity.tid : 0);
}

static void
label_frequency (const TlRow *row, const TlPayload *payload, GString *text)
{
  if (payload->number >= KHZ_PER_GHZ)
    g_string_append_printf (text, "%.3g GHz", payload->number / KHZ_PER_GHZ);
  else
    g_string_append_printf (text, "%.0f MHz", payload->number / KHZ_PER_MHZ);
}

const TlRowStyle tl_thread_style = {
  .title = N_ ("Threads"),
  .states = {
    [TL_THREAD_UNKNOWN] = UNKNOWN_LOOK,
    [TL_THREAD_USER] = { N_ ("User mode"), TL_COLOURS_USER, FULL },
    [TL_THREAD_SYSCALL] = { N_ ("System call"), TL_COLOURS_SYSCALL, FULL },
    [TL_THREAD_RUNNING] = { N_ ("Kernel or unknown mode"), TL_COLOURS_RUNNING, FULL },
    [TL_THREAD_INTERRUPTED] = { N_ ("Interrupted"), TL_COLOURS_INTERRUPT, FULL },
    [TL_THREAD_WAIT_CPU] = { N_ ("Waiting for a CPU"), TL_COLOURS_WAIT_CPU, HALF },
    [TL_THREAD_BLOCKED] = { N_ ("Blocked"), TL_COLOURS_BLOCKED, LINE, TL_LOOK_QUIET },
  },
  .losses = TL_LOSSES_WHERE_UNKNOWN,
  .label = label_detail,
  .describe = tl_describe_thread,
  .find_open_edges = tl_describe_open_edges,
  .cell = fill_thread_cell,
};

const TlRowStyle tl_priority_style = {
  .title = N_ ("Priority"),
  .kind = TL_ROW_COUNTER,
  .states[TL_STATE_COUNTING] = { N_ ("Priority: lower runs first"), TL_COLOURS_COUNTER, HALF },
  .describe = tl_describe_priority,
  .find_open_edges = tl_describe_trace_edges,
};

const TlRowStyle tl_cpu_style = {
  .title = N_ ("CPUs"),
  .states = {
    [TL_CPU_UNKNOWN] = UNKNOWN_LOOK,
    [TL_CPU_IDLE] = IDLE_LOOK,
    [TL_CPU_USER] = { N_ ("User mode"), TL_COLOURS_USER, FULL },
    [TL_CPU_SYSCALL] = { N_ ("System call"), TL_COLOURS_SYSCALL, FULL },
    [TL_CPU_RUNNING] = { N_ ("Kernel or unknown mode"), TL_COLOURS_RUNNING, FULL },
    [TL_CPU_IRQ] = { N_ ("IRQ"), TL_COLOURS_INTERRUPT, FULL },
    [TL_CPU_SOFTIRQ] = { N_ ("Softirq"), TL_COLOURS_SOFTIRQ, FULL },
  },
  .losses = TL_LOSSES_OF_ROW_CPU,
  .is_of_cpu = TRUE,
  .label = label_detail,
  .describe = tl_describe_cpu,
  .find_open_edges = tl_describe_open_edges,
};

const TlRowStyle tl_occupant_style = {
  .title = N_ ("Threads"),
  .states = {
    [TL_OCCUPANT_UNKNOWN] = UNKNOWN_LOOK,
    [TL_OCCUPANT_IDLE] = IDLE_LOOK,
    [TL_OCCUPANT_THREAD] = { N_ ("Running thread"), TL_COLOURS_THREAD, FULL, TL_LOOK_PICKED },
  },
  .losses = TL_LOSSES_OF_ROW_CPU,
  .is_of_cpu = TRUE,
  .pick_colour = pick_occupant_colour,
  .label = label_occupant,
  .describe = tl_describe_occupant,
  .find_open_edges = tl_describe_open_edges,
};

const TlRowStyle tl_queue_style = {
  .title = N_ ("Run Queues"),
  .kind = TL_ROW_COUNTER,
  .states[TL_STATE_COUNTING] = { N_ ("Waiting threads"), TL_COLOURS_WAIT_CPU, HALF },
  .losses = TL_LOSSES_OF_ROW_CPU,
};

const TlRowStyle tl_frequency_style = {
  .title = N_ ("Frequency"),
  .kind = TL_ROW_COUNTER,
  .states[TL_STATE_COUNTING] = { N_ ("Frequency"), TL_COLOURS_COUNTER, HALF },
  .losses = TL_LOSSES_OF_ROW_CPU,
  .label = label_frequency,
};

const TlRowStyle tl_irq_style = {
  .title = N_ ("IRQs"),
  .states[TL_ACTIVITY_RUNNING] = { N_ ("Running"), TL_COLOURS_INTERRUPT, FULL },
  .losses = TL_LOSSES_OF_ROW_CPU,
  .describe = tl_describe_handler,
  .find_open_edges = tl_describe_trace_edges,
};

const TlRowStyle tl_softirq_style = {
  .title = N_ ("Softirqs"),
  .states = {
    [TL_ACTIVITY_RAISED] = { N_ ("Raised"), TL_COLOURS_WAIT_CPU, HALF },
    [TL_ACTIVITY_RUNNING] = { N_ ("Running"), TL_COLOURS_SOFTIRQ, FULL },
  },
  .losses = TL_LOSSES_OF_ROW_CPU,
  .describe = tl_describe_handler,
  .find_open_edges = tl_describe_trace_edges,
};
