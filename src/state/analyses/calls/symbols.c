#include "state/analyses/calls/symbols.h"

#include "core/text/text.h"
#include "core/trace/function-locator.h"
#include "state/analyses/calls/calls.h"
#include "state/analyses/calls/carried-symbols.h"
#include "state/analyses/symbols/binary-finder.h"
#include "state/analyses/symbols/mappings.h"

struct _TlSymbols
{
  GObject parent_instance;

  TlModel *model; /* It owns us. */
  TlCarriedSymbols *carried;

  GMutex settings_lock; /* Never held for long, so that the window can take it. */
  GStrv search_paths;
  guint generation;    /* How often they have changed. */
  GPtrArray *problems; /* Interned. */

  GMutex search_lock;
  GHashTable *finds; /* A binary's path and build id → TlBinaryFinds */
  guint finds_generation;
};

G_DEFINE_FINAL_TYPE (TlSymbols, tl_symbols, G_TYPE_OBJECT)

static guint changed_signal;

static void
tl_symbols_finalize (GObject *object)
{
  TlSymbols *self = TL_SYMBOLS (object);

  g_strfreev (self->search_paths);
  tl_carried_symbols_free (self->carried);
  g_ptr_array_unref (self->problems);
  g_hash_table_unref (self->finds);
  g_mutex_clear (&self->settings_lock);
  g_mutex_clear (&self->search_lock);
  G_OBJECT_CLASS (tl_symbols_parent_class)->finalize (object);
}

static void
tl_symbols_class_init (TlSymbolsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_symbols_finalize;
  changed_signal = g_signal_new ("changed", TL_TYPE_SYMBOLS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
tl_symbols_init (TlSymbols *self)
{
  g_mutex_init (&self->settings_lock);
  g_mutex_init (&self->search_lock);
  self->search_paths = g_new0 (char *, 1);
  self->problems = g_ptr_array_new ();
  self->finds = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                       (GDestroyNotify) tl_binary_finds_free);
}

TlSymbols *
tl_symbols_get (TlModel *model)
{
  static GMutex lock;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  TlSymbols *self = g_object_get_data (G_OBJECT (model), "tl-symbols");

  if (self == NULL)
    {
      self = g_object_new (TL_TYPE_SYMBOLS, NULL);
      self->model = model;
      self->carried = tl_carried_symbols_new (model);
      g_object_set_data_full (G_OBJECT (model), "tl-symbols", self, g_object_unref);
    }
  return self;
}

void
tl_symbols_set_search_paths (TlSymbols *self, const char *const *paths)
{
  g_mutex_lock (&self->settings_lock);
  g_strfreev (self->search_paths);
  self->search_paths = paths ? g_strdupv ((GStrv) paths) : g_new0 (char *, 1);
  self->generation++;
  g_ptr_array_set_size (self->problems, 0);
  g_mutex_unlock (&self->settings_lock);

  g_signal_emit (self, changed_signal, 0);
}

GStrv
tl_symbols_dup_search_paths (TlSymbols *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->settings_lock);

  return g_strdupv (self->search_paths);
}

static const char *
get_string (TlSymbols *self, TlStringId id)
{
  return tl_string_table_get (tl_model_get_strings (self->model), id);
}

/* @text can be NULL. */
static TlStringId
get_id (TlSymbols *self, const char *text)
{
  return text ? tl_string_table_intern (tl_model_get_strings (self->model), text, -1) : 0;
}

/* Equal names are therefore equal pointers, which trees rely on. */
static const char *
intern (TlSymbols *self, const char *text)
{
  return get_string (self, get_id (self, text));
}

static TlBinaryFinds *
search (TlSymbols *self, const TlMapping *mapping)
{
  g_autofree char *key = g_strdup_printf ("%u %u", mapping->path, mapping->build_id);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_mutex_lock (&self->settings_lock);
  g_strv_builder_addv (builder, (const char **) self->search_paths);
  guint generation = self->generation;
  g_mutex_unlock (&self->settings_lock);

  if (self->finds_generation != generation)
    g_hash_table_remove_all (self->finds);
  self->finds_generation = generation;

  TlBinaryFinds *finds = g_hash_table_lookup (self->finds, key);

  if (finds != NULL)
    return finds;

  g_auto (GStrv) defaults =
      tl_binary_finder_dup_default_places (tl_model_get_traceset (self->model));
  TlBinaryClues clues = {
    get_string (self, mapping->path),
    get_string (self, mapping->build_id),
    get_string (self, mapping->debug_link),
    mapping->debug_crc,
  };

  g_strv_builder_addv (builder, (const char **) defaults);

  g_auto (GStrv) places = g_strv_builder_end (builder);

  finds = tl_binary_finder_find ((const char *const *) places, &clues);
  g_hash_table_insert (self->finds, g_steal_pointer (&key), finds);
  return finds;
}

static char *
explain (TlSymbols *self, const TlMapping *mapping, const TlBinaryFinds *finds)
{
  const char *path = get_string (self, mapping->path);
  const char *build_id = get_string (self, mapping->build_id);

  if (mapping->size == 0)
    return g_strdup ("Some functions have no name, since the trace does not say which binary holds "
                     "them. Record lttng_ust_statedump:* and lttng_ust_lib:* too, with the vpid "
                     "context.");
  if (finds->binaries->len > 0)
    return g_strdup_printf ("%s has no symbols for some of its functions. Add a sysroot that has "
                            "its debug information, or a copy that is not stripped.",
                            path);
  if (finds->misfit != NULL)
    return g_strdup_printf ("%s is not used, since it is another build than the one that was "
                            "traced. Add a sysroot that has %s with the build id %s.",
                            finds->misfit, path, build_id);
  return g_strdup_printf ("%s%s%s%s was not found, so its functions have no names. Add a sysroot "
                          "that has it, or its listing by nm.",
                          path, *build_id ? " (build id " : "", build_id, *build_id ? ")" : "");
}

static void
note_problem (TlSymbols *self, const TlMapping *mapping, const TlBinaryFinds *finds)
{
  g_autofree char *text = explain (self, mapping, finds);
  g_autofree char *printable = tl_text_to_printable (text, -1);
  const char *problem = intern (self, printable);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->settings_lock);

  /* While the model loads, the binary may be yet to come. */
  if (mapping->size == 0 && !tl_model_is_loaded (self->model))
    return;
  if (self->generation == self->finds_generation &&
      !g_ptr_array_find (self->problems, problem, NULL))
    g_ptr_array_add (self->problems, (gpointer) problem);
}

/* Returns: all zeros if no binary is known there. */
static TlMapping
find_mapping (TlSymbols *self, const TlFunction *function)
{
  return tl_mappings_find (self->model, function->host, function->pid_ns, function->pid,
                           function->address, function->seen);
}

static const char *
name_address (TlSymbols *self, const TlMapping *mapping, guint64 address)
{
  g_autofree char *file = g_path_get_basename (get_string (self, mapping->path));
  g_autofree char *name =
      mapping->is_relocated
          ? g_strdup_printf ("%s+0x%" G_GINT64_MODIFIER "x", file, address - mapping->base)
          : g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address);

  return intern (self, name);
}

/* Adds to @symbol what it lacks. The caller holds the search lock. */
static TlBinaryFinds *
consult_binaries (TlSymbols *self, const TlMapping *mapping, guint64 loaded_address,
                  gboolean wants_line, TlSymbol *symbol)
{
  TlBinaryFinds *finds = search (self, mapping);

  for (guint i = 0; i < finds->binaries->len; i++)
    {
      TlBinary *binary = g_ptr_array_index (finds->binaries, i);
      guint64 address = loaded_address;
      const char *found;

      if (mapping->is_relocated && !tl_binary_is_fixed (binary))
        address += tl_binary_get_origin (binary) - mapping->base;

      if (symbol->name == NULL && (found = tl_binary_find_name (binary, address)) != NULL)
        symbol->name = intern (self, found);
      if (wants_line && symbol->file == NULL &&
          (found = tl_binary_find_line (binary, address, &symbol->line)) != NULL)
        symbol->file = intern (self, found);
    }
  return finds;
}

static TlSymbol
resolve (TlSymbols *self, const TlFunction *function, gboolean wants_line)
{
  TlSymbol carried;

  if ((function->name == 0 || wants_line) &&
      tl_carried_symbols_find (self->carried, function, &carried))
    {
      carried.name = intern (self, carried.name);
      return carried;
    }
  if (function->name != 0)
    return (TlSymbol){ .name = get_string (self, function->name), .is_known = TRUE };

  TlMapping mapping = find_mapping (self, function);
  TlSymbol symbol = { .binary = mapping.path ? get_string (self, mapping.path) : NULL };
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->search_lock);
  TlBinaryFinds *finds = consult_binaries (self, &mapping, function->address, wants_line, &symbol);

  symbol.is_known = symbol.name != NULL;
  if (!symbol.is_known)
    {
      symbol.name = name_address (self, &mapping, function->address);
      note_problem (self, &mapping, finds);
    }
  return symbol;
}

/* A binary without a build id may have been rebuilt since, and would give the wrong line. */
static void
add_location (TlSymbols *self, const TlFunctionLocation *location, TlSymbol *symbol)
{
  TlMapping mapping = {
    .base = location->base,
    .path = get_id (self, location->binary),
    .build_id = get_id (self, location->build_id),
    .is_relocated = TRUE,
  };
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->search_lock);

  symbol->binary = get_string (self, mapping.path);
  symbol->file = location->file ? intern (self, location->file) : NULL;
  symbol->line = location->line;
  if (symbol->file == NULL && mapping.build_id != 0)
    consult_binaries (self, &mapping, location->start, TRUE, symbol);
}

TlSymbol
tl_symbols_describe_function (TlSymbols *self, const TlTask *task, const TlFunction *function)
{
  TlTrace *trace = tl_traceset_get_trace (tl_model_get_traceset (self->model), task->trace);
  TlSymbol symbol = resolve (self, function, TRUE);
  g_auto (TlFunctionLocation) location = { 0 };

  if (function->kind == TL_FUNCTION_USER &&
      tl_trace_locate_function (trace, function->pid, function->seen, function->address, &location))
    add_location (self, &location, &symbol);
  return symbol;
}

const char *
tl_symbols_name_function (TlSymbols *self, const TlFunction *function)
{
  return resolve (self, function, FALSE).name;
}

GPtrArray *
tl_symbols_name_functions (TlSymbols *self)
{
  g_autoptr (TlCallCatalog) catalog = tl_calls_dup_catalog (self->model);
  GArray *functions = catalog->functions;
  GPtrArray *names = g_ptr_array_sized_new (functions->len);

  for (guint i = 0; i < functions->len; i++)
    g_ptr_array_add (names, (gpointer) tl_symbols_name_function (
                                self, &g_array_index (functions, TlFunction, i)));
  return names;
}

GStrv
tl_symbols_dup_problems (TlSymbols *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->settings_lock);
  g_autoptr (GStrvBuilder) problems = g_strv_builder_new ();

  for (guint i = 0; i < self->problems->len; i++)
    g_strv_builder_add (problems, g_ptr_array_index (self->problems, i));
  return g_strv_builder_end (problems);
}
