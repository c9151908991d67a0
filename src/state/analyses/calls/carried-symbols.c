#include "state/analyses/calls/carried-symbols.h"

#include "core/trace/excerpt.h"
#include "state/analyses/timelines/catalog.h"

typedef struct
{
  const TlExcerptRecord *record;
  guint trace;
} Candidate;

struct _TlCarriedSymbols
{
  TlModel *model;
  GHashTable *by_address; /* To a GArray of Candidates, in the order of time. */
};

static void
add_record (TlCarriedSymbols *self, Candidate candidate)
{
  gint64 address = tl_record_get_int (candidate.record, "address", 0);
  GArray *candidates = g_hash_table_lookup (self->by_address, &address);

  if (candidates == NULL)
    {
      candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
      g_hash_table_insert (self->by_address, g_memdup2 (&address, sizeof address), candidates);
    }
  g_array_append_val (candidates, candidate);
}

TlCarriedSymbols *
tl_carried_symbols_new (TlModel *model)
{
  TlCarriedSymbols *self = g_new (TlCarriedSymbols, 1);
  TlTraceset *traceset = tl_model_get_traceset (model);

  self->model = model;
  self->by_address =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, (GDestroyNotify) g_array_unref);
  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    TL_FOREACH_RECORD (record, tl_traceset_get_trace (traceset, i), "symbol")
      add_record (self, (Candidate){ *record, i });
  return self;
}

void
tl_carried_symbols_free (TlCarriedSymbols *self)
{
  g_hash_table_unref (self->by_address);
  g_free (self);
}

/* A function that the trace names is the same in every process. */
static gboolean
fits (const Candidate *candidate, const TlFunction *function, const TlCatalog *catalog)
{
  const TlExcerptRecord *record = candidate->record;

  if (tl_catalog_get_trace_host (catalog, candidate->trace) != function->host)
    return FALSE;
  if (function->name != 0)
    return g_str_equal (tl_record_get_text (record, "name"),
                        tl_string_table_get (catalog->strings, function->name));
  return tl_record_get_int (record, "pid", TL_TID_NONE) == function->pid &&
         tl_record_get_int (record, "pid_ns", 0) == function->pid_ns;
}

static const char *
get_text_or_null (const TlExcerptRecord *record, const char *key)
{
  const char *text = tl_record_get_text (record, key);

  return *text != '\0' ? text : NULL;
}

gboolean
tl_carried_symbols_find (TlCarriedSymbols *self, const TlFunction *function, TlSymbol *symbol)
{
  GArray *candidates = g_hash_table_lookup (self->by_address, &function->address);

  if (candidates == NULL)
    return FALSE;

  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (self->model);
  const TlExcerptRecord *found = NULL;

  /* An address can come to mean another function. */
  for (guint i = 0; i < candidates->len; i++)
    {
      const Candidate *candidate = &g_array_index (candidates, Candidate, i);

      if (fits (candidate, function, catalog) &&
          tl_record_get_time (candidate->record, "since", TL_TIME_MIN) <= function->seen)
        found = candidate->record;
    }

  if (found == NULL || get_text_or_null (found, "name") == NULL)
    return FALSE;

  *symbol = (TlSymbol){
    get_text_or_null (found, "name"),
    get_text_or_null (found, "binary"),
    get_text_or_null (found, "file"),
    tl_record_get_index (found, "line", G_MAXUINT, 0),
    .is_known = TRUE,
  };
  return TRUE;
}

void
tl_carried_symbols_write (const TlFunction *function, const TlSymbol *symbol, TlTime begin,
                          GString *out)
{
  if (function->name != 0 && symbol->binary == NULL && symbol->file == NULL)
    return;

  /* Without a name, it only says that an earlier record for the address no longer holds. */
  tl_record_begin (out, "symbol");
  tl_record_put_int (out, "address", function->address, 0);
  tl_record_put_int (out, "pid", function->pid, TL_TID_NONE);
  tl_record_put_int (out, "pid_ns", function->pid_ns, 0);
  if (function->seen > begin)
    tl_record_put_int (out, "since", function->seen, TL_TIME_MIN);
  if (!symbol->is_known)
    return;

  tl_record_put_text (out, "name", symbol->name);
  tl_record_put_text (out, "binary", symbol->binary);
  tl_record_put_text (out, "file", symbol->file);
  tl_record_put_int (out, "line", symbol->line, 0);
}
