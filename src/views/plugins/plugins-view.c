/* The Plug-ins view: the rows that each plug-in has published, under its name. */
#include "state/analyses/plugins/plugins.h"
#include "views/charts/chart.h"
#include "views/kernel/colours.h"
#include "views/plugins/plugin-runner.h"
#include "views/timeline/widget/timeline-view.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define TL_TYPE_PLUGINS_VIEW (tl_plugins_view_get_type ())
G_DECLARE_FINAL_TYPE (TlPluginsView, tl_plugins_view, TL, PLUGINS_VIEW, TlTimelineView)

struct _TlPluginsView
{
  TlTimelineView parent_instance;
};

G_DEFINE_FINAL_TYPE (TlPluginsView, tl_plugins_view, TL_TYPE_TIMELINE_VIEW)

static const char *
get_label (const TlRow *row, const TlPayload *payload)
{
  const TracelightRow *published = row->data;

  return tl_string_table_get (published->owner->labels, payload->detail);
}

static TlColour
pick_colour (const TlRow *row, const TlPayload *payload, const TlPalette *palette)
{
  return tl_palette_pick_for_name (palette, get_label (row, payload));
}

static void
append_label (const TlRow *row, const TlPayload *payload, GString *text)
{
  g_string_append (text, get_label (row, payload));
}

static void
describe (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  tl_details_add (details, _ ("State"), "%s", get_label (row, &interval->payload));
}

static const TlRowStyle state_style = {
  .title = N_ ("States"),
  .states[TL_PLUGIN_STATE_BAR] = { N_ ("State, in its label's colour"), TL_COLOURS_THREAD, 1,
                                   TL_LOOK_PICKED },
  .losses = TL_LOSSES_ALL,
  .pick_colour = pick_colour,
  .label = append_label,
  .describe = describe,
};

/* The same in a later run, if the plug-in publishes the same rows. */
static guint64
make_key (const char *plugin, guint number)
{
  return (guint64) g_str_hash (plugin) << 32 | (number + 1);
}

static void
add_plugin (TlRowTree *tree, const TlPluginRows *rows, guint plugin)
{
  const char *name = tl_plugins_get (plugin)->name;
  TlRowNode heading = TL_ROW_ROOT;
  guint n_added = 0;

  for (guint i = 0; i < rows->rows->len; i++)
    {
      TracelightRow *row = g_ptr_array_index (rows->rows, i);

      if (row->plugin != plugin)
        continue;

      if (n_added++ == 0)
        heading = tl_row_tree_add (
            tree, TL_ROW_ROOT, &(TlRow){ make_key (name, 0), name, .flags = TL_ROW_IS_HEADING });
      tl_row_tree_add (tree, heading,
                       &(TlRow){ make_key (name, n_added), row->name,
                                 row->kind == TL_ROW_COUNTER ? &tl_counter_style : &state_style,
                                 rows->history, row->id, .cpu = TL_CPU_ID_NONE, .data = row });
    }
}

static void
explain_no_plugins (TlView *view)
{
  g_autofree char *folder = tl_plugins_dup_folder ();
  g_autofree char *name = g_filename_display_name (folder);
  g_autofree char *explanation = g_strdup_printf (
      _ ("Put a plug-in in %s, or name it with --plugin, and start Tracelight again."), name);

  tl_view_show_empty (view, _ ("No plug-ins"), explanation, NULL);
}

static void
tl_plugins_view_fill (TlTimelineView *self, TlRowTree *tree)
{
  TlView *view = TL_VIEW (self);
  const TlPluginRows *rows =
      tl_plugin_runner_get_rows (tl_plugin_runner_get (tl_view_get_document (view)));

  if (tl_plugins_count () == 0)
    explain_no_plugins (view);
  else if (rows == NULL)
    tl_view_show_empty (view, _ ("The plug-ins are running"),
                        _ ("Their rows appear when they have read the whole trace."), NULL);
  else if (rows->rows->len == 0)
    tl_view_show_empty (view, _ ("No rows"), _ ("The plug-ins published none for this trace."),
                        NULL);
  else
    for (guint i = 0; i < tl_plugins_count (); i++)
      add_plugin (tree, rows, i);
}

static void
tl_plugins_view_constructed (GObject *object)
{
  G_OBJECT_CLASS (tl_plugins_view_parent_class)->constructed (object);
  tl_connect_swapped (tl_plugin_runner_get (tl_view_get_document (TL_VIEW (object))), "finished",
                      tl_timeline_view_refill, object);
}

static void
tl_plugins_view_class_init (TlPluginsViewClass *klass)
{
  static const TlRowStyle *const legend[] = { &state_style, &tl_counter_style, NULL };

  G_OBJECT_CLASS (klass)->constructed = tl_plugins_view_constructed;
  TL_TIMELINE_VIEW_CLASS (klass)->legend = legend;
  TL_TIMELINE_VIEW_CLASS (klass)->fill = tl_plugins_view_fill;
}

static void
tl_plugins_view_init (TlPluginsView *self)
{
}

static gboolean
has_plugins (TlModel *model)
{
  return tl_plugins_count () > 0;
}

const TlViewInfo tl_plugins_view_info = {
  .id = "plugins",
  .title = N_ ("Plug-ins"),
  .summary = N_ ("The rows that plug-ins have published"),
  .kind = TL_VIEW_TIMELINE,
  .get_type = tl_plugins_view_get_type,
  .commands = { tl_axis_commands, tl_timeline_commands },
  .has_data = has_plugins,
};
