#include "state/analyses/timelines/handler-rows.h"

typedef struct
{
  TlRecordKey key;
  TlRowId row;
  TlActivity activity;
  guint sum;                             /* The index of the track for all CPUs. */
  guint n_cpus[TL_ACTIVITY_RUNNING + 1]; /* In a sum: how many are raised, and running. */
} Track;

void
tl_handler_rows_init (TlHandlerRows *self, TlHistory *history, GArray *infos)
{
  *self = (TlHandlerRows){ history, infos };
  tl_record_table_init (&self->tracks, sizeof (Track));
}

/* Returns: its index, which is also that of its TlHandlerInfo. */
static guint
obtain_track (TlHandlerRows *self, guint16 host, TlCpuId cpu, const TlHandler *handler)
{
  TlRecordKey key = { (guint64) handler->kind << 32 | (guint32) handler->number,
                      (guint) host << 16 | cpu };
  guint index = tl_record_table_obtain (&self->tracks, key);

  if (index == self->infos->len)
    {
      TlHandlerInfo info = { handler->kind, handler->number,
                             handler->name, host,
                             cpu,           tl_history_add_row (self->history, TL_ROW_STATES) };

      g_array_append_val (self->infos, info);

      guint sum = obtain_track (self, host, TL_CPU_ID_NONE, handler);

      *(Track *) tl_record_table_get (&self->tracks, index) = (Track){ key, info.row, .sum = sum };
    }
  return index;
}

static TlActivity
get_activity (const TlCpu *cpu, const TlHandler *handler)
{
  for (guint i = 0; i < cpu->depth; i++)
    if (cpu->handlers[i].kind == handler->kind && cpu->handlers[i].number == handler->number)
      return TL_ACTIVITY_RUNNING;

  return handler->kind == TL_HANDLER_SOFTIRQ && cpu->raised & 1u << handler->number
             ? TL_ACTIVITY_RAISED
             : TL_ACTIVITY_NONE;
}

static void
set_activity (TlHandlerRows *self, Track *track, TlActivity activity, TlCpuId cpu, TlTime now)
{
  if (activity == track->activity)
    return;

  track->activity = activity;
  tl_history_set (self->history, track->row, now,
                  (TlPayload){ .state = activity, .cpu = activity == TL_ACTIVITY_NONE ? 0 : cpu });
}

void
tl_handler_rows_update (TlHandlerRows *self, const TlCpu *cpu, const TlHandler *handler, TlTime now)
{
  Track *track =
      tl_record_table_get (&self->tracks, obtain_track (self, cpu->host, cpu->id, handler));
  Track *sum = tl_record_table_get (&self->tracks, track->sum);
  TlActivity activity = get_activity (cpu, handler);
  guint *n_cpus = sum->n_cpus;

  n_cpus[track->activity] -= track->activity != TL_ACTIVITY_NONE;
  n_cpus[activity] += activity != TL_ACTIVITY_NONE;
  set_activity (self, track, activity, cpu->id, now);

  TlActivity highest = TL_ACTIVITY_RUNNING;

  while (highest != TL_ACTIVITY_NONE && n_cpus[highest] == 0)
    highest--;
  set_activity (self, sum, highest, cpu->id, now);
}
