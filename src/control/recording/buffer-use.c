#include "control/recording/buffer-use.h"

#include "control/recording/presets.h"

#include <string.h>

#define BYTES_PER_MIB (1024.0 * 1024.0)

/* The sub-buffer that is being written is half full on average. */
#define FILLED_SHARE ((TL_RECORDING_SUBBUFFERS - 0.5) / TL_RECORDING_SUBBUFFERS)

void
tl_event_load_free (TlEventLoad *load)
{
  g_free (load->group);
  g_free (load);
}

static void
free_buffer (gpointer data)
{
  TlBuffer *buffer = data;

  g_ptr_array_unref (buffer->loads);
  g_free (buffer->host);
  g_free (buffer);
}

TlBufferUse *
tl_buffer_use_new (void)
{
  TlBufferUse *self = g_new0 (TlBufferUse, 1);

  self->buffers = g_ptr_array_new_with_free_func (free_buffer);
  return self;
}

void
tl_buffer_use_free (TlBufferUse *self)
{
  g_ptr_array_unref (self->buffers);
  g_free (self);
}

static int
compare_loads (gconstpointer left, gconstpointer right)
{
  const TlEventLoad *a = *(TlEventLoad *const *) left, *b = *(TlEventLoad *const *) right;

  if (a->bytes_per_second != b->bytes_per_second)
    return a->bytes_per_second > b->bytes_per_second ? -1 : 1;
  return strcmp (a->group, b->group);
}

/* Returns: (transfer full): one load for each group, the most bytes first. */
static GPtrArray *
sum_by_group (GPtrArray *loads)
{
  GPtrArray *sums = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_event_load_free);
  g_autoptr (GHashTable) by_group = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < loads->len; i++)
    {
      const TlEventLoad *load = loads->pdata[i];
      TlEventLoad *sum = g_hash_table_lookup (by_group, load->group);

      if (sum == NULL)
        {
          sum = g_new0 (TlEventLoad, 1);
          sum->group = g_strdup (load->group);
          g_ptr_array_add (sums, sum);
          g_hash_table_insert (by_group, sum->group, sum);
        }
      sum->events_per_second += load->events_per_second;
      sum->bytes_per_second += load->bytes_per_second;
    }

  g_ptr_array_sort (sums, compare_loads);
  return sums;
}

void
tl_buffer_use_add (TlBufferUse *self, const TlBuffer *buffer)
{
  TlBuffer *copy = g_memdup2 (buffer, sizeof *buffer);

  copy->host = g_strdup (buffer->host);
  copy->loads = sum_by_group (buffer->loads);
  g_ptr_array_add (self->buffers, copy);
}

GPtrArray *
tl_buffer_use_list_totals (const TlBufferUse *self)
{
  g_autoptr (GPtrArray) loads = g_ptr_array_new ();

  for (guint i = 0; i < self->buffers->len; i++)
    g_ptr_array_extend (loads, ((TlBuffer *) self->buffers->pdata[i])->loads, NULL, NULL);

  return sum_by_group (loads);
}

double
tl_buffer_get_bytes_per_second (const TlBuffer *buffer, const char *const *omitted)
{
  double rate = 0;

  for (guint i = 0; i < buffer->loads->len; i++)
    {
      const TlEventLoad *load = buffer->loads->pdata[i];

      if (omitted == NULL || !g_strv_contains (omitted, load->group))
        rate += load->bytes_per_second;
    }

  return rate;
}

double
tl_buffer_use_sum_cpus (const TlBufferUse *self, const TlBuffer *buffer)
{
  double rate = 0;

  for (guint i = 0; i < self->buffers->len; i++)
    {
      const TlBuffer *other = self->buffers->pdata[i];

      if (other->is_kernel == buffer->is_kernel && g_str_equal (other->host, buffer->host))
        rate += tl_buffer_get_bytes_per_second (other, NULL);
    }

  return rate;
}

const TlBuffer *
tl_buffer_use_find_busiest (const TlBufferUse *self, const char *const *omitted)
{
  const TlBuffer *busiest = NULL;
  double highest = 0;

  for (guint i = 0; i < self->buffers->len; i++)
    {
      double rate = tl_buffer_get_bytes_per_second (self->buffers->pdata[i], omitted);

      if (rate > highest)
        {
          busiest = self->buffers->pdata[i];
          highest = rate;
        }
    }

  return busiest;
}

double
tl_buffer_estimate_seconds (const TlBuffer *buffer, guint mib, const char *const *omitted)
{
  return mib * BYTES_PER_MIB * FILLED_SHARE / tl_buffer_get_bytes_per_second (buffer, omitted);
}
