#include "app/storage/source.h"

#include "control/lttng/recording-name.h"
#include "core/text/text.h"

#include <string.h>

static gboolean
is_url (const char *path)
{
  const char *scheme = g_uri_peek_scheme (path);

  return scheme != NULL && g_str_has_prefix (path + strlen (scheme), "://");
}

TlSource *
tl_source_new (const char *const *paths)
{
  TlSource *self = g_atomic_rc_box_new (TlSource);

  self->paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->offsets = g_array_new (FALSE, FALSE, sizeof (TlTime));
  for (; paths != NULL && *paths != NULL; paths++)
    tl_source_add (self, *paths, 0);
  return self;
}

TlSource *
tl_source_ref (TlSource *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_source (gpointer data)
{
  TlSource *self = data;

  g_ptr_array_unref (self->paths);
  g_array_unref (self->offsets);
}

void
tl_source_unref (TlSource *self)
{
  g_atomic_rc_box_release_full (self, clear_source);
}

void
tl_source_add (TlSource *self, const char *path, TlTime offset)
{
  g_ptr_array_add (self->paths,
                   is_url (path) ? g_strdup (path) : g_canonicalize_filename (path, NULL));
  g_array_append_val (self->offsets, offset);
}

gboolean
tl_source_equal (const TlSource *a, const TlSource *b)
{
  g_autoptr (GVariant) first = g_variant_ref_sink (tl_source_to_variant (a));
  g_autoptr (GVariant) second = g_variant_ref_sink (tl_source_to_variant (b));

  return g_variant_equal (first, second);
}

gboolean
tl_source_is_remote (const TlSource *self)
{
  for (guint i = 0; i < self->paths->len; i++)
    if (is_url (self->paths->pdata[i]))
      return TRUE;
  return FALSE;
}

/* Names that every trace has say nothing without their parent's. */
static char *
dup_short_name (const char *path)
{
  static const char *const common_names[] = {
    "data", "kernel", "metadata", "trace", "trace.dat", "trace.json", "uftrace.data", "ust", NULL,
  };
  g_autofree char *name = g_path_get_basename (path);

  if (!g_strv_contains (common_names, name))
    return g_steal_pointer (&name);

  g_autofree char *parent = g_path_get_dirname (path);
  g_autofree char *parent_name = g_path_get_basename (parent);

  return g_build_filename (parent_name, name, NULL);
}

static char *
dup_name (const char *path)
{
  return tl_recording_dup_local_name (path) ?: dup_short_name (path);
}

static char *
dup_abbreviated_path (const char *path)
{
  g_autofree char *home = g_strconcat (g_get_home_dir (), "/", NULL);

  return g_str_has_prefix (path, home) ? g_strconcat ("~/", path + strlen (home), NULL)
                                       : g_strdup (path);
}

static char *
join_paths (const TlSource *self, char *(*describe) (const char *path))
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < self->paths->len; i++)
    {
      g_autofree char *part = describe (self->paths->pdata[i]);

      if (i > 0)
        g_string_append (text, " + ");
      tl_text_append_printable (text, part, -1);
    }
  return g_string_free (text, FALSE);
}

char *
tl_source_dup_title (const TlSource *self)
{
  return join_paths (self, dup_name);
}

char *
tl_source_dup_location (const TlSource *self)
{
  return join_paths (self, dup_abbreviated_path);
}

GVariant *
tl_source_to_variant (const TlSource *self)
{
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE ("a(ayx)"));
  for (guint i = 0; i < self->paths->len; i++)
    g_variant_builder_add (&builder, "(^ayx)", self->paths->pdata[i],
                           g_array_index (self->offsets, TlTime, i));
  return g_variant_builder_end (&builder);
}

TlSource *
tl_source_new_from_variant (GVariant *variant)
{
  TlSource *self = tl_source_new (NULL);
  GVariantIter iter;
  const char *path;
  TlTime offset;

  g_variant_iter_init (&iter, variant);
  while (g_variant_iter_next (&iter, "(^&ayx)", &path, &offset))
    tl_source_add (self, path, offset);
  return self;
}
