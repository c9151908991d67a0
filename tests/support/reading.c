#include "support/reading.h"

static void
check_fields (const TlEvent *event)
{
  const TlValue *value = tl_event_get_values (event);

  for (guint i = 0; i < event->klass->fields->len; i++, value = tl_value_next (value))
    {
      const TlField *field = tl_event_class_get_field (event->klass, i);

      g_assert_cmpstr (value->name, ==, field->name);
      if (field->access == TL_ACCESS_INTEGER)
        g_assert_cmpint (tl_event_get_int (event, field), ==, value->i);
      if (field->access == TL_ACCESS_TEXT)
        {
          gsize length;
          const char *text = tl_event_get_text (event, field, &length);

          g_assert_cmpmem (text, length, value->bytes, value->length);
        }
    }
}

static void
check_again (const TlBatch *batch)
{
  g_autoptr (TlBatch) again = tl_batch_new (batch->tracefile);

  g_assert_true (tl_tracefile_read (batch->tracefile, batch->mark, again));
  g_assert_cmpint (again->records->time, ==, batch->records->time);
  g_assert_true (again->records->klass == batch->records->klass);
}

static guint64
read_tracefile (TlTracefile *tracefile, TlRecordFunc func, gpointer data)
{
  g_autoptr (TlBatch) batch = tl_batch_new (tracefile);
  TlTime time = TL_TIME_MIN;
  guint64 n_events = 0;

  for (TlMark mark = { 0 }; tl_tracefile_read (tracefile, mark, batch); mark = batch->next)
    {
      check_again (batch);
      for (guint i = 0; i < batch->n_records; i++)
        {
          const TlEvent *record = &batch->records[i];

          g_assert_cmpint (record->time, >=, time);
          time = record->time;
          n_events += record->klass != NULL;
          if (record->klass != NULL)
            check_fields (record);
          if (func != NULL)
            func (record, data);
        }
    }
  return n_events;
}

guint64
tl_test_read_all (TlTraceset *traceset, TlRecordFunc func, gpointer data)
{
  guint64 n_events = 0;

  for (guint i = 0; i < tl_traceset_get_n_tracefiles (traceset); i++)
    n_events += read_tracefile (tl_traceset_get_tracefile (traceset, i), func, data);
  return n_events;
}
