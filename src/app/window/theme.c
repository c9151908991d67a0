#include "app/window/theme.h"

#include "widgets/layout.h"
#include "widgets/widgets.h"

#define DESKTOP_SCHEMA "org.gnome.desktop.interface"
#define SCHEME_KEY "color-scheme"
#define DARK_SUFFIX "-dark"
#define DESKTOP_KEY "tl-desktop-settings"

/* Returns: (nullable): NULL on a desktop without that preference. */
static GSettings *
open_desktop_settings (void)
{
  GSettingsSchemaSource *source = g_settings_schema_source_get_default ();
  g_autoptr (GSettingsSchema) schema =
      source ? g_settings_schema_source_lookup (source, DESKTOP_SCHEMA, TRUE) : NULL;

  if (schema == NULL || !g_settings_schema_has_key (schema, SCHEME_KEY))
    return NULL;
  return g_settings_new_full (schema, NULL, NULL);
}

static gboolean
scheme_is (GSettings *settings, const char *name)
{
  g_autofree char *scheme = settings ? g_settings_get_string (settings, SCHEME_KEY) : NULL;

  return g_strcmp0 (scheme, name) == 0;
}

/* A theme such as Adwaita-dark is dark whatever a program prefers. */
static void
use_light_theme (GtkSettings *gtk)
{
  g_autofree char *name = NULL;

  g_object_get (gtk, "gtk-theme-name", &name, NULL);
  if (g_str_has_suffix (name, DARK_SUFFIX))
    {
      name[strlen (name) - strlen (DARK_SUFFIX)] = '\0';
      g_object_set (gtk, "gtk-theme-name", name, NULL);
    }
  g_object_set (gtk, "gtk-application-prefer-dark-theme", FALSE, NULL);
}

static void
apply_scheme (GSettings *settings)
{
  static gboolean has_overridden; /* Of GTK's settings, which are the whole program's. */
  GSettings *desktop = g_object_get_data (G_OBJECT (settings), DESKTOP_KEY);
  GtkSettings *gtk = gtk_settings_get_default ();

  if (has_overridden)
    {
      gtk_settings_reset_property (gtk, "gtk-theme-name");
      gtk_settings_reset_property (gtk, "gtk-application-prefer-dark-theme");
    }

  has_overridden = TRUE;
  if (scheme_is (settings, "light"))
    use_light_theme (gtk);
  else if (scheme_is (settings, "dark") || scheme_is (desktop, "prefer-dark"))
    g_object_set (gtk, "gtk-application-prefer-dark-theme", TRUE, NULL);
  else
    has_overridden = FALSE;
}

void
tl_theme_install (GSettings *settings)
{
  GSettings *desktop = open_desktop_settings ();
  g_autoptr (GtkCssProvider) style = gtk_css_provider_new ();

  gtk_css_provider_load_from_resource (style, TL_RESOURCE_PATH "/ui/style.css");
  gtk_style_context_add_provider_for_screen (gdk_screen_get_default (), GTK_STYLE_PROVIDER (style),
                                             GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);

  if (desktop != NULL)
    {
      g_object_set_data_full (G_OBJECT (settings), DESKTOP_KEY, desktop, g_object_unref);
      tl_connect_swapped (desktop, "changed::" SCHEME_KEY, apply_scheme, settings);
    }
  g_signal_connect (settings, "changed::" SCHEME_KEY, G_CALLBACK (apply_scheme), NULL);
  apply_scheme (settings);
}
