#include "readers/uftrace/sessions.h"

#include "core/base/errors.h"
#include "readers/common/lexer.h"

#define HEX_DIGITS "0123456789abcdef"
#define BUILD_ID_MARK " build-id:"

/* uftrace numbers Python's functions from 1, and lists them as the symbols of this module. */
#define PYTHON_MODULE "python.fake"

typedef struct
{
  char *name;
  char *file;
  char *path;             /* Of its binary; NULL for the kernel. */
  TlSymbolTable *symbols; /* Read when first needed. */
} Module;

typedef struct
{
  guint64 start;
  guint64 end;  /* G_MAXUINT64 for a library loaded later, whose size is not recorded. */
  TlTime since; /* TL_TIME_MIN for the others. */
  Module *module;
} Region;

struct _TlUftraceSessions
{
  const TlUftraceFolder *folder;
  GArray *changes;
  GHashTable *pids;     /* By TID. */
  GHashTable *lives;    /* PID → its execs and forks: an array of TlUftraceChange pointers. */
  GHashTable *sessions; /* ID → array of Region, those loaded later last. */
  GHashTable *modules;  /* By name. */
  Module *kernel;
  Region python; /* Its module is NULL unless a Python program was recorded. */
};

static Module *
new_module (const char *name, const char *suffix)
{
  Module *module = g_new0 (Module, 1);

  module->name = g_strdup (name);
  module->file = g_strconcat (name, suffix, NULL);
  return module;
}

static void
free_module (gpointer data)
{
  Module *module = data;

  g_clear_pointer (&module->symbols, tl_symbol_table_free);
  g_free (module->name);
  g_free (module->file);
  g_free (module->path);
  g_free (module);
}

static Module *
ensure_module (TlUftraceSessions *self, const char *path, const char *build_id)
{
  g_autofree char *plain = g_path_get_basename (path);
  /* When two modules have one name, the later's files get the start of its build id. */
  g_autofree char *marked = g_strdup_printf ("%s-%.4s", plain, build_id);
  g_autofree char *marked_path = g_strdup_printf ("%s/%s.sym", self->folder->path, marked);
  const char *name = g_file_test (marked_path, G_FILE_TEST_EXISTS) ? marked : plain;
  Module *module = g_hash_table_lookup (self->modules, name);

  if (module == NULL)
    {
      module = new_module (name, ".sym");
      module->path = g_strchomp (g_strdup (path));
      g_hash_table_insert (self->modules, module->name, module);
    }
  return module;
}

/* "START-END PERMISSIONS OFFSET DEVICE INODE PATH[ build-id:HEX]" */
static void
add_region (TlUftraceSessions *self, GArray *regions, char *line)
{
  Region region = { .since = TL_TIME_MIN };
  char *mark = g_strrstr (line, BUILD_ID_MARK);
  char *rest;

  if (mark != NULL)
    *mark = '\0';

  region.start = g_ascii_strtoull (line, &rest, 16);
  if (*rest != '-' || strchr (rest, '/') == NULL)
    return;

  region.end = g_ascii_strtoull (rest + 1, NULL, 16);
  region.module =
      ensure_module (self, strchr (rest, '/'), mark ? mark + strlen (BUILD_ID_MARK) : "");
  g_array_append_val (regions, region);
}

char *
tl_uftrace_name_map (const char *session)
{
  return g_strdup_printf ("sid-%.*s.map", (int) strspn (session, HEX_DIGITS), session);
}

static GArray *
ensure_session (TlUftraceSessions *self, const char *id)
{
  GArray *regions = g_hash_table_lookup (self->sessions, id);

  if (regions != NULL)
    return regions;

  g_autofree char *file = tl_uftrace_name_map (id);
  g_auto (GStrv) lines = tl_uftrace_folder_read_lines (self->folder, file);

  regions = g_array_new (FALSE, FALSE, sizeof (Region));
  for (char **line = lines; *line != NULL; line++)
    add_region (self, regions, *line);
  g_hash_table_insert (self->sessions, g_strdup (id), regions);
  return regions;
}

static gint32
find_number (const char *line, const char *key)
{
  return (gint32) g_ascii_strtoll (tl_lex_find_after (line, key), NULL, 10);
}

static TlTime
find_time (const char *line)
{
  char *rest;
  guint64 seconds = g_ascii_strtoull (tl_lex_find_after (line, " timestamp="), &rest, 10);
  guint64 fraction = *rest == '.' ? g_ascii_strtoull (rest + 1, NULL, 10) : 0;

  return MIN (seconds * TL_SECOND + fraction, (guint64) TL_TIME_MAX - 1);
}

static void
add_change (TlUftraceSessions *self, const char *line, TlUftraceChangeKind kind)
{
  const char *session = tl_lex_find_after (line, " sid=");
  const char *path = tl_lex_find_after (line, "name=\"");
  const char *quote = strrchr (path, '"');
  TlUftraceChange change = {
    .time = find_time (line),
    .kind = kind,
    .tid = find_number (line, kind == TL_UFTRACE_LOAD ? " tid=" : " pid="),
    .parent = find_number (line, " ppid="),
    .session = g_strndup (session, strcspn (session, " ")),
    .path = g_strndup (path, quote ? quote - path : 0),
  };

  if (kind == TL_UFTRACE_LOAD)
    {
      Region region = { g_ascii_strtoull (tl_lex_find_after (line, " base="), NULL, 16),
                        G_MAXUINT64, change.time, ensure_module (self, change.path, "") };

      g_array_append_val (ensure_session (self, change.session), region);
    }
  else
    g_hash_table_insert (self->pids, GINT_TO_POINTER (change.tid), GINT_TO_POINTER (change.tid));

  if (kind == TL_UFTRACE_EXEC)
    ensure_session (self, change.session);
  g_array_append_val (self->changes, change);
}

static void
read_line (TlUftraceSessions *self, const char *line)
{
  if (g_str_has_prefix (line, "SESS "))
    add_change (self, line, TL_UFTRACE_EXEC);
  else if (g_str_has_prefix (line, "FORK "))
    add_change (self, line, TL_UFTRACE_FORK);
  else if (g_str_has_prefix (line, "DLOP "))
    add_change (self, line, TL_UFTRACE_LOAD);
  else if (g_str_has_prefix (line, "TASK "))
    g_hash_table_insert (self->pids, GINT_TO_POINTER (find_number (line, " tid=")),
                         GINT_TO_POINTER (find_number (line, " pid=")));
}

static int
compare_changes (gconstpointer a, gconstpointer b)
{
  TlTime a_time = ((const TlUftraceChange *) a)->time;
  TlTime b_time = ((const TlUftraceChange *) b)->time;

  return (a_time > b_time) - (a_time < b_time);
}

static void
clear_change (gpointer data)
{
  TlUftraceChange *change = data;

  g_free (change->session);
  g_free (change->path);
}

static void
index_changes (TlUftraceSessions *self)
{
  g_array_sort (self->changes, compare_changes);
  for (guint i = 0; i < self->changes->len; i++)
    {
      TlUftraceChange *change = &g_array_index (self->changes, TlUftraceChange, i);

      change->pid = tl_uftrace_sessions_get_pid (self, change->tid);
      if (change->kind == TL_UFTRACE_LOAD)
        continue;

      GPtrArray *life = g_hash_table_lookup (self->lives, GINT_TO_POINTER (change->pid));

      if (life == NULL)
        g_hash_table_insert (self->lives, GINT_TO_POINTER (change->pid), life = g_ptr_array_new ());
      g_ptr_array_add (life, change);
    }
}

static gboolean
is_of_python (TlUftraceSessions *self)
{
  return g_hash_table_contains (self->modules, "uftrace_python.so") ||
         tl_uftrace_folder_get_size (self->folder, PYTHON_MODULE ".sym") >= 0;
}

TlUftraceSessions *
tl_uftrace_sessions_read (const TlUftraceFolder *folder, GError **error)
{
  if (!tl_uftrace_folder_check_limit (folder, "task.txt", error))
    return NULL;

  g_auto (GStrv) lines = tl_uftrace_folder_read_lines (folder, "task.txt");

  if (lines[0] == NULL)
    return tl_fail_null (
        error, TL_ERROR_DAMAGED,
        "%s/task.txt is missing or empty, so its records cannot be told apart. Copy the "
        "whole folder, or check that the program was built with -pg.",
        folder->path);

  TlUftraceSessions *self = g_new0 (TlUftraceSessions, 1);

  self->folder = folder;
  self->changes = g_array_new (FALSE, FALSE, sizeof (TlUftraceChange));
  self->pids = g_hash_table_new (NULL, NULL);
  self->lives = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  self->sessions =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  self->modules = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_module);
  self->kernel = new_module ("kallsyms", "");
  g_array_set_clear_func (self->changes, clear_change);

  for (char **line = lines; *line != NULL; line++)
    read_line (self, *line);
  index_changes (self);
  if (is_of_python (self))
    self->python = (Region){ 0, G_MAXUINT64, TL_TIME_MIN, ensure_module (self, PYTHON_MODULE, "") };
  return self;
}

void
tl_uftrace_sessions_free (TlUftraceSessions *self)
{
  g_array_unref (self->changes);
  g_hash_table_unref (self->pids);
  g_hash_table_unref (self->lives);
  g_hash_table_unref (self->sessions);
  g_hash_table_unref (self->modules);
  free_module (self->kernel);
  g_free (self);
}

GArray *
tl_uftrace_sessions_get_changes (TlUftraceSessions *self)
{
  return self->changes;
}

static int
compare_tids (gconstpointer a, gconstpointer b)
{
  return (GPOINTER_TO_INT (a) > GPOINTER_TO_INT (b)) - (GPOINTER_TO_INT (a) < GPOINTER_TO_INT (b));
}

GList *
tl_uftrace_sessions_list_tids (TlUftraceSessions *self)
{
  return g_list_sort (g_hash_table_get_keys (self->pids), compare_tids);
}

gint32
tl_uftrace_sessions_get_pid (TlUftraceSessions *self, gint32 tid)
{
  return GPOINTER_TO_INT (g_hash_table_lookup (self->pids, GINT_TO_POINTER (tid)));
}

/* The regions of the program that the process ran at @time. Returns: (nullable) */
static GArray *
find_regions (TlUftraceSessions *self, gint32 pid, TlTime time)
{
  /* More steps than there are forks would mean a loop. */
  for (guint n = 0; n < self->changes->len; n++)
    {
      GPtrArray *life = g_hash_table_lookup (self->lives, GINT_TO_POINTER (pid));

      if (life == NULL)
        return NULL;

      guint index = life->len - 1;

      while (index > 0 && ((TlUftraceChange *) life->pdata[index])->time > time)
        index--;

      const TlUftraceChange *change = life->pdata[index];

      if (change->kind == TL_UFTRACE_EXEC)
        return g_hash_table_lookup (self->sessions, change->session);
      pid = change->parent;
      time = change->time;
    }
  return NULL;
}

static const TlSymbolEntry *
find_in_module (TlUftraceSessions *self, Module *module, guint64 address)
{
  if (g_once_init_enter (&module->symbols))
    {
      g_autofree char *text = tl_uftrace_folder_read (self->folder, module->file, NULL);
      TlSymbolTable *symbols = tl_symbol_table_new ();

      tl_symbol_table_add_listing (symbols, text ? text : "");
      tl_symbol_table_sort (symbols);
      g_once_init_leave (&module->symbols, symbols);
    }
  return tl_symbol_table_find (module->symbols, address);
}

/* The address that its symbols count from. */
static guint64
get_origin (TlUftraceSessions *self, const Region *region)
{
  gboolean is_relative = (self->folder->features & TL_UFTRACE_HAS_RELATIVE_SYMBOLS) != 0;

  return region->since != TL_TIME_MIN || is_relative ? region->start : 0;
}

/* @home gets the region that has the entry, or else the last that could have had it.
 * Returns: (nullable) */
static const TlSymbolEntry *
find_entry (TlUftraceSessions *self, gint32 pid, TlTime time, guint64 address, const Region **home)
{
  GArray *regions = find_regions (self, pid, time);
  const TlSymbolEntry *found = NULL;

  /* Unloading is not recorded, so the last library to be loaded over an address has it. */
  for (guint i = 0; regions != NULL && i < regions->len; i++)
    {
      const Region *region = &g_array_index (regions, Region, i);
      gboolean is_late = region->since != TL_TIME_MIN;

      if (address < region->start || address >= region->end || region->since > time)
        continue;

      const TlSymbolEntry *entry =
          find_in_module (self, region->module, address - get_origin (self, region));

      if (entry != NULL || found == NULL)
        {
          found = entry;
          *home = region;
        }
      if (!is_late)
        break;
    }

  if (*home == NULL && self->python.module != NULL)
    {
      *home = &self->python;
      found = find_in_module (self, self->python.module, address);
    }
  return found;
}

TlUftraceSymbol
tl_uftrace_sessions_find_symbol (TlUftraceSessions *self, gint32 pid, TlTime time, guint64 address)
{
  const Region *region = NULL;
  const TlSymbolEntry *entry = find_entry (self, pid, time, address, &region);

  if (region == NULL || (entry == NULL && tl_symbol_table_get_length (region->module->symbols) > 0))
    return (TlUftraceSymbol){ NULL, NULL };
  return (TlUftraceSymbol){ entry, region->module->name };
}

/* In a module's debug file, "F: ADDRESS NAME" is followed by "L: LINE FILE". */
static void
read_source (TlUftraceSessions *self, const Module *module, guint64 address,
             TlFunctionLocation *location)
{
  g_autofree char *name = g_strconcat (module->name, ".dbg", NULL);
  g_autofree char *heading = g_strdup_printf ("F: %" G_GINT64_MODIFIER "x ", address);
  g_auto (GStrv) lines = tl_uftrace_folder_read_lines (self->folder, name);

  for (char **line = lines; *line != NULL && location->file == NULL; line++)
    if (g_str_has_prefix (*line, heading) && line[1] != NULL && g_str_has_prefix (line[1], "L: "))
      {
        char *file;

        location->line = g_ascii_strtoull (line[1] + strlen ("L: "), &file, 10);
        location->file = g_strdup (g_strchug (file));
      }
}

/* The symbols' header has it, also for a library that was loaded later. Returns: (nullable) */
static char *
read_build_id (TlUftraceSessions *self, const Module *module)
{
  g_autofree char *text = tl_uftrace_folder_read (self->folder, module->file, NULL);
  const char *id = tl_lex_find_after (text ? text : "", "# build-id: ");

  return *id != '\0' ? g_strndup (id, strspn (id, HEX_DIGITS)) : NULL;
}

gboolean
tl_uftrace_sessions_locate (gpointer sessions, gint32 pid, TlTime time, guint64 address,
                            TlFunctionLocation *location)
{
  TlUftraceSessions *self = sessions;
  const Region *region = NULL;
  const TlSymbolEntry *entry = find_entry (self, pid, time, address, &region);

  if (entry == NULL)
    return FALSE;

  location->binary = g_strdup (region->module->path);
  location->build_id = read_build_id (self, region->module);
  location->base = region->start;
  location->start = get_origin (self, region) + entry->address;
  read_source (self, region->module, entry->address, location);
  return TRUE;
}

const TlSymbolEntry *
tl_uftrace_sessions_find_kernel_symbol (TlUftraceSessions *self, guint64 address)
{
  return find_in_module (self, self->kernel, address);
}
