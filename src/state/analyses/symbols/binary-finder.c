#include "state/analyses/symbols/binary-finder.h"

#define SYSROOT_SUFFIX "-sysroot"
#define DEBUG_FOLDER "usr/lib/debug"

typedef struct
{
  const TlBinaryClues *clues;
  char *name;   /* The binary's, */
  char *folder; /* and where it was. */
  TlBinaryFinds *finds;
} Search;

GStrv
tl_binary_finder_dup_default_places (TlTraceset *traceset)
{
  g_autoptr (GStrvBuilder) places = g_strv_builder_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    {
      const char *path = tl_trace_get_path (tl_traceset_get_trace (traceset, i));
      g_autofree char *folder = g_canonicalize_filename (path, NULL);

      for (char *slash; (slash = strrchr (folder, '/')) != NULL; *slash = '\0')
        {
          char *sysroots[] = { g_strconcat (folder, SYSROOT_SUFFIX, NULL),
                               g_build_filename (folder, TL_OWN_SYSROOT, NULL) };

          for (gsize k = 0; k < G_N_ELEMENTS (sysroots); k++)
            if (g_hash_table_add (seen, sysroots[k]) &&
                g_file_test (sysroots[k], G_FILE_TEST_IS_DIR))
              g_strv_builder_add (places, sysroots[k]);
        }
    }

  g_strv_builder_add (places, "/");
  return g_strv_builder_end (places);
}

static gboolean
has_build_id (Search *search, TlBinary *binary)
{
  return *search->clues->build_id != '\0' &&
         g_str_equal (tl_binary_get_build_id (binary), search->clues->build_id);
}

/* Takes over @binary, which has the right name. */
static void
consider (Search *search, TlBinary *binary)
{
  if (binary == NULL)
    return;

  if (tl_binary_is_listing (binary) || *search->clues->build_id == '\0' ||
      has_build_id (search, binary))
    {
      g_ptr_array_add (search->finds->binaries, binary);
      return;
    }

  if (search->finds->misfit == NULL)
    search->finds->misfit = g_strdup (tl_binary_get_path (binary));
  tl_binary_free (binary);
}

static TlBinary *
open_in (const char *place, const char *folder, const char *name, const char *suffix)
{
  g_autofree char *file = g_strconcat (name, suffix, NULL);
  g_autofree char *path = g_build_filename (place, folder, file, NULL);

  return tl_binary_open (path);
}

/* Whether a listing's file is named after the binary: "libm.so.6.nm" or "server.txt". */
static gboolean
is_named_after (const char *file, const char *name)
{
  return g_str_has_prefix (file, name) &&
         (file[strlen (name)] == '\0' || file[strlen (name)] == '.');
}

static gboolean
is_library (const char *name)
{
  return g_str_has_suffix (name, ".so") || strstr (name, ".so.") != NULL;
}

static void
search_file (Search *search, const char *path, gboolean takes_any_listing)
{
  g_autoptr (TlBinary) binary = tl_binary_open (path);
  g_autofree char *file = g_path_get_basename (path);
  gboolean fits;

  if (binary == NULL)
    return;

  if (*search->clues->path == '\0')
    fits = tl_binary_is_listing (binary) || tl_binary_is_fixed (binary);
  else if (tl_binary_is_listing (binary))
    fits = is_named_after (file, search->name) || (takes_any_listing && !is_library (file));
  else
    fits = has_build_id (search, binary) || is_named_after (file, search->name);

  if (fits)
    consider (search, g_steal_pointer (&binary));
}

static void
search_folder (Search *search, const char *place)
{
  const char *build_id = search->clues->build_id;

  consider (search, open_in (place, search->folder, search->name, ""));
  if (!g_str_equal (place, "/") && !g_str_equal (search->folder, "/"))
    {
      consider (search, open_in (place, "", search->name, ""));
      consider (search, open_in (place, "", search->name, ".nm"));
    }

  if (strlen (build_id) > 2)
    {
      g_autofree char *folder = g_strdup_printf (DEBUG_FOLDER "/.build-id/%.2s", build_id);

      consider (search, open_in (place, folder, build_id + 2, ".debug"));
    }
}

static gboolean
search_link (Search *search, const char *place, const char *folder, const char *link, guint32 crc)
{
  g_autofree char *hidden = g_build_filename (folder, ".debug", NULL);
  g_autofree char *system = g_build_filename (DEBUG_FOLDER, folder, NULL);
  const char *const folders[] = { folder, hidden, system };

  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++)
    {
      g_autoptr (TlBinary) binary = open_in (place, folders[i], link, "");

      if (binary != NULL &&
          (has_build_id (search, binary) || tl_binary_compute_crc (binary) == crc))
        {
          g_ptr_array_add (search->finds->binaries, g_steal_pointer (&binary));
          return TRUE;
        }
    }
  return FALSE;
}

static void
follow_debug_link (Search *search, const char *const *places)
{
  GPtrArray *binaries = search->finds->binaries;
  const char *link = search->clues->debug_link;
  guint32 crc = search->clues->debug_crc;

  if (binaries->len > 0)
    {
      TlBinary *first = g_ptr_array_index (binaries, 0);
      g_autofree char *beside = g_path_get_dirname (tl_binary_get_path (first));

      if (*link == '\0')
        link = tl_binary_get_debug_link (first, &crc);
      if (link == NULL || search_link (search, beside, "", link, crc))
        return;
    }

  for (; *link != '\0' && *places != NULL; places++)
    if (search_link (search, *places, search->folder, link, crc) ||
        search_link (search, *places, "", link, crc))
      return;
}

TlBinaryFinds *
tl_binary_finder_find (const char *const *places, const TlBinaryClues *clues)
{
  g_autofree char *name = g_path_get_basename (clues->path);
  g_autofree char *folder = g_path_get_dirname (clues->path);
  Search search = { clues, name, folder, g_new0 (TlBinaryFinds, 1) };

  search.finds->binaries = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_binary_free);
  for (const char *const *place = places; *place != NULL; place++)
    if (!g_file_test (*place, G_FILE_TEST_IS_DIR))
      search_file (&search, *place, FALSE);
    else if (*clues->path != '\0')
      search_folder (&search, *place);

  if (*clues->path == '\0')
    return search.finds;

  follow_debug_link (&search, places);

  /* A listing that is named after nothing is taken for the program's, as a last resort. */
  if (search.finds->binaries->len == 0 && !is_library (name))
    for (const char *const *place = places; *place != NULL; place++)
      search_file (&search, *place, TRUE);
  return search.finds;
}

void
tl_binary_finds_free (TlBinaryFinds *finds)
{
  g_ptr_array_unref (finds->binaries);
  g_free (finds->misfit);
  g_free (finds);
}
