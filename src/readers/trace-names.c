#include "readers/trace-names.h"

/* Names from the shortest to the longest. A trace takes the first that no other shares. */
typedef enum
{
  STYLE_SHORT,    /* server/ust */
  STYLE_RELATIVE, /* server/ust/uid/0/64-bit */
  STYLE_FULL,
  N_STYLES,
} Style;

/* Returns: the index of the last of @names that is one of LTTng's domains, or -1. */
static int
find_domain (GStrv names)
{
  int found = -1;

  for (int i = 0; names[i] != NULL; i++)
    if (g_str_equal (names[i], "kernel") || g_str_equal (names[i], "ust"))
      found = i;

  return found;
}

static char *
dup_name (const char *path, const char *root, Style style)
{
  if (style == STYLE_FULL)
    return g_strdup (path);

  /* What was opened is one of the trace's own files. */
  if (g_str_has_prefix (root, path))
    root = path;

  g_auto (GStrv) names = g_strsplit (path, "/", -1);
  g_auto (GStrv) root_names = g_strsplit (root, "/", -1);
  gboolean is_inside = g_str_has_prefix (path, root);
  int last = g_strv_length (names) - 1;
  int top = is_inside ? (int) g_strv_length (root_names) - 1 : last - 1;
  int domain = find_domain (names);

  /* A domain alone does not say which session it is of. */
  if (domain > 0 && domain <= top && (domain == last || g_str_equal (names[domain], "ust")))
    top = domain - 1;
  top = MAX (top, 0);

  g_autofree char *label = is_inside ? g_strdup (names[top]) : g_path_get_basename (root);
  g_autofree char *rest = style == STYLE_RELATIVE ? g_strjoinv ("/", names + top + 1)
                          : domain > top          ? g_strdup (names[domain])
                                                  : g_strdup (top < last ? names[last] : "");

  return *rest != '\0' ? g_strconcat (label, "/", rest, NULL) : g_steal_pointer (&label);
}

static void
count_use (GHashTable *uses, const char *name)
{
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (uses, name)) + 1;

  g_hash_table_insert (uses, (gpointer) name, GUINT_TO_POINTER (count));
}

/* Names the traces in @unnamed, and removes those whose name is theirs alone. */
static void
apply_style (TlTraceset *traceset, GPtrArray *roots, GPtrArray *unnamed, Style style)
{
  g_autoptr (GHashTable) uses = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < unnamed->len; i++)
    {
      TlTrace *trace = g_ptr_array_index (unnamed, i);
      g_autofree char *name = dup_name (
          tl_trace_get_path (trace), g_ptr_array_index (roots, tl_trace_get_index (trace)), style);

      tl_trace_set_name (trace, name);
    }

  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    count_use (uses, tl_trace_get_name (tl_traceset_get_trace (traceset, i)));

  for (guint i = unnamed->len; i-- > 0;)
    if (GPOINTER_TO_UINT (
            g_hash_table_lookup (uses, tl_trace_get_name (g_ptr_array_index (unnamed, i)))) == 1)
      g_ptr_array_remove_index (unnamed, i);
}

static gboolean
has_default_name (TlTrace *trace)
{
  g_autofree char *name = g_path_get_basename (tl_trace_get_path (trace));

  return g_str_equal (name, tl_trace_get_name (trace));
}

void
tl_name_traces (TlTraceset *traceset, GPtrArray *roots)
{
  g_autoptr (GPtrArray) unnamed = g_ptr_array_new ();

  for (guint i = 0; i < roots->len; i++)
    {
      TlTrace *trace = tl_traceset_get_trace (traceset, i);

      if (g_path_is_absolute (tl_trace_get_path (trace)) && has_default_name (trace))
        g_ptr_array_add (unnamed, trace);
    }

  for (Style style = STYLE_SHORT; style < N_STYLES && unnamed->len > 0; style++)
    apply_style (traceset, roots, unnamed, style);

  /* These come from one and the same path. */
  for (guint i = 0; i < unnamed->len; i++)
    {
      TlTrace *trace = g_ptr_array_index (unnamed, i);
      g_autofree char *base = g_path_get_basename (tl_trace_get_path (trace));
      g_autofree char *name = g_strdup_printf ("%s (%u)", base, i + 1);

      tl_trace_set_name (trace, name);
    }
}
