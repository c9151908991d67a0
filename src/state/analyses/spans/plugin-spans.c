#include "state/analyses/spans/plugin-spans.h"

#include "state/analyses/spans/pairing.h"

static TlStringId
copy_string (const TlPluginSpans *self, const TlSpanBinding *binding, TlStringId id)
{
  return tl_string_table_intern (binding->strings, tl_string_table_get (self->marks->strings, id),
                                 -1);
}

void
tl_plugin_spans_pair (TlPluginSpans *self, const TlSpanBinding *binding, const TlEvent *event)
{
  guint64 ordinal = tl_traceset_context_get_ordinal (binding->context);

  for (GArray *list = self->marks->list;
       self->next < list->len && g_array_index (list, TlPluginMark, self->next).ordinal <= ordinal;
       self->next++)
    {
      const TlPluginMark *published = &g_array_index (list, TlPluginMark, self->next);
      TlSpanMark mark = {
        .within = published->has_key ? TL_WITHIN_HOST : TL_WITHIN_THREAD,
        .key = copy_string (self, binding, published->key),
        .key_type = published->has_key ? TL_SPAN_KEY_TEXT : TL_SPAN_KEY_NONE,
        .kind = binding->kind,
        .label = copy_string (self, binding, published->name),
      };

      if (published->is_end)
        tl_span_pair_end (binding, event, &mark);
      else
        tl_span_pair_begin (binding, event, &mark);
    }
}
