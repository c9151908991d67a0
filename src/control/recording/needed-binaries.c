#include "control/recording/needed-binaries.h"

#include "core/context/traceset-context.h"
#include "state/analyses/symbols/mappings.h"

/* Binaries are loaded at whole pages, so a page stands for all addresses in it. */
#define PAGE_BITS 12
#define EVENTS_PER_CANCEL_CHECK 65536

typedef struct
{
  guint64 first_page, last_page;
  TlNeededBinary binary;
} Load;

struct _TlBinarySurvey
{
  GPtrArray *loads;
  GHashTable *latest; /* "PID BASE" → the Load that a build id for that place belongs to. */
  GHashTable *pages;  /* The guint64s that have recorded addresses, in any process. */
  GHashTable *listed; /* "BUILD-ID PATH" of the binaries that were returned. */
  guint64 last_page;
};

/* The fields of one class of events. */
typedef struct
{
  TlBinarySurvey *survey;
  const TlField *addresses, *pid, *base, *size, *path, *build_id;
} Binding;

static void
clear_binary (TlNeededBinary *binary)
{
  g_free (binary->path);
  g_free (binary->build_id);
}

static void
free_binary (gpointer binary)
{
  clear_binary (binary);
  g_free (binary);
}

static void
free_load (gpointer load)
{
  clear_binary (&((Load *) load)->binary);
  g_free (load);
}

static const TlField *
find_addresses (const TlEventClass *klass)
{
  if (g_pattern_match_simple ("lttng_ust_cyg_profile*:func_entry", klass->name) ||
      g_str_equal (klass->name, "lttng_ust_cyg_profile:func_exit"))
    return tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, "addr");

  return tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "callstack_user");
}

static void
add_address (TlBinarySurvey *survey, guint64 address)
{
  guint64 page = address >> PAGE_BITS;

  if (page != survey->last_page && !g_hash_table_contains (survey->pages, &page))
    g_hash_table_add (survey->pages, g_memdup2 (&page, sizeof page));
  survey->last_page = page;
}

static TlHookResult
on_addresses (const TlEvent *event, gpointer data)
{
  const Binding *binding = data;

  if (binding->addresses->type != TL_VALUE_ARRAY)
    {
      add_address (binding->survey, tl_event_get_int (event, binding->addresses));
      return TL_HOOK_CONTINUE;
    }

  const TlValue *frames = tl_event_get_value (event, binding->addresses);

  for (guint i = 0; i < frames->length; i++)
    add_address (binding->survey, frames[1 + i].u);
  return TL_HOOK_CONTINUE;
}

static char *
dup_place (const Binding *binding, const TlEvent *event)
{
  return g_strdup_printf ("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
                          binding->pid != NULL ? tl_event_get_int (event, binding->pid) : 0,
                          tl_event_get_int (event, binding->base));
}

static TlHookResult
on_load (const TlEvent *event, gpointer data)
{
  const Binding *binding = data;
  guint64 base = tl_event_get_int (event, binding->base);
  guint64 size = tl_event_get_int (event, binding->size);
  gsize length;
  const char *path = tl_event_get_text (event, binding->path, &length);
  Load *load = g_new (Load, 1);

  *load = (Load){ base >> PAGE_BITS,
                  (base + MAX (size, 1) - 1) >> PAGE_BITS,
                  { g_strndup (path ?: "", length), g_strdup ("") } };
  g_ptr_array_add (binding->survey->loads, load);
  g_hash_table_insert (binding->survey->latest, dup_place (binding, event), load);
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_build_id (const TlEvent *event, gpointer data)
{
  const Binding *binding = data;
  g_autofree char *place = dup_place (binding, event);
  Load *load = g_hash_table_lookup (binding->survey->latest, place);

  if (load != NULL)
    {
      g_free (load->binary.build_id);
      load->binary.build_id = tl_format_build_id (tl_event_get_value (event, binding->build_id));
    }
  return TL_HOOK_CONTINUE;
}

static void
bind_class (TlTracesetContext *context, const TlEventClass *klass, gpointer survey)
{
  Binding binding = {
    .survey = survey,
    .addresses = find_addresses (klass),
    .pid = tl_event_class_find_field (klass, TL_SCOPE_CONTEXT, "vpid"),
    .base = tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, "baddr"),
    .size = tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, "memsz"),
    .path = tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, "path"),
    .build_id = tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, "build_id"),
  };
  gboolean is_of_binary = g_str_has_prefix (klass->name, "lttng_ust_") && binding.base != NULL;
  TlEventHook hook = NULL;

  if (binding.addresses != NULL)
    hook = on_addresses;
  else if (is_of_binary && binding.size != NULL && binding.path != NULL)
    hook = on_load;
  else if (is_of_binary && binding.build_id != NULL)
    hook = on_build_id;

  if (hook != NULL)
    tl_traceset_context_add_event_hook (context, klass, TL_PRIORITY_DEFAULT, hook,
                                        g_memdup2 (&binding, sizeof binding), g_free);
}

static gboolean
has_addresses (TlTraceset *traceset)
{
  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    {
      TlTrace *trace = tl_traceset_get_trace (traceset, i);

      for (guint id = 0; id < tl_trace_get_n_event_classes (trace); id++)
        if (find_addresses (tl_trace_get_event_class (trace, id)) != NULL)
          return TRUE;
    }

  return FALSE;
}

static void
read_events (TlBinarySurvey *survey, TlTraceset *traceset, GCancellable *cancellable)
{
  g_autoptr (TlTracesetContext) context = tl_traceset_context_new (traceset);
  TlStopReason reason = TL_STOPPED_AT_COUNT;

  tl_traceset_context_set_read_ahead (context, TRUE);
  tl_traceset_context_add_class_hook (context, bind_class, survey, NULL);
  tl_traceset_context_begin (context);
  while (reason == TL_STOPPED_AT_COUNT && !g_cancellable_is_cancelled (cancellable))
    reason = tl_traceset_context_middle (context, TL_LIMIT_COUNT (EVENTS_PER_CANCEL_CHECK));
  tl_traceset_context_end (context);
}

static int
compare_pages (gconstpointer a, gconstpointer b)
{
  guint64 first = **(guint64 *const *) a, second = **(guint64 *const *) b;

  return (first > second) - (first < second);
}

static int
compare_load_to_page (gconstpointer key, gconstpointer element)
{
  const Load *load = key;
  guint64 page = **(guint64 *const *) element;

  return (load->first_page > page) - (load->last_page < page);
}

static void
select_needed (TlBinarySurvey *survey, GPtrArray *needed)
{
  guint n_pages;
  g_autofree gpointer *pages = g_hash_table_get_keys_as_array (survey->pages, &n_pages);

  qsort (pages, n_pages, sizeof *pages, compare_pages);
  for (guint i = 0; i < survey->loads->len; i++)
    {
      Load *load = survey->loads->pdata[i];

      if (bsearch (load, pages, n_pages, sizeof *pages, compare_load_to_page) != NULL &&
          g_hash_table_add (survey->listed,
                            g_strjoin (" ", load->binary.build_id, load->binary.path, NULL)))
        {
          TlNeededBinary copy = { g_strdup (load->binary.path), g_strdup (load->binary.build_id) };

          g_ptr_array_add (needed, g_memdup2 (&copy, sizeof copy));
        }
    }
}

TlBinarySurvey *
tl_binary_survey_new (void)
{
  TlBinarySurvey self = {
    .loads = g_ptr_array_new_with_free_func (free_load),
    .latest = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .pages = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL),
    .listed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
  };

  return g_memdup2 (&self, sizeof self);
}

void
tl_binary_survey_free (TlBinarySurvey *self)
{
  g_hash_table_unref (self->listed);
  g_hash_table_unref (self->pages);
  g_hash_table_unref (self->latest);
  g_ptr_array_unref (self->loads);
  g_free (self);
}

GPtrArray *
tl_binary_survey_add (TlBinarySurvey *self, TlTraceset *traceset, GCancellable *cancellable)
{
  GPtrArray *needed = g_ptr_array_new_with_free_func (free_binary);

  if (has_addresses (traceset))
    {
      read_events (self, traceset, cancellable);
      select_needed (self, needed);
    }
  return needed;
}
