/* Resources: what each CPU and each interrupt handler was doing. */
#include "views/kernel/dimming.h"
#include "views/kernel/missing.h"
#include "views/kernel/styles.h"
#include "views/resources/resource-rows.h"
#include "views/timeline/widget/timeline-view.h"

#include <glib/gi18n.h>

#define TL_TYPE_RESOURCES_VIEW (tl_resources_view_get_type ())
G_DECLARE_FINAL_TYPE (TlResourcesView, tl_resources_view, TL, RESOURCES_VIEW, TlTimelineView)

struct _TlResourcesView
{
  TlTimelineView parent_instance;

  TlCatalog *catalog;
};

G_DEFINE_FINAL_TYPE (TlResourcesView, tl_resources_view, TL_TYPE_TIMELINE_VIEW)

static void
tl_resources_view_fill (TlTimelineView *base, TlRowTree *tree)
{
  TlResourcesView *self = TL_RESOURCES_VIEW (base);

  g_clear_pointer (&self->catalog, tl_catalog_unref);
  self->catalog = tl_model_ref_catalog (tl_view_get_model (TL_VIEW (self)));
  tl_resource_rows_fill (self->catalog, tree);
  if (tl_row_tree_get_n_nodes (tree) == 0)
    tl_show_missing_kernel_events (TL_VIEW (self), _ ("No CPUs"));
}

/* Returns: the thread that a bar of a CPU's state or thread row stands for, if any. */
static TlThreadId
get_thread (const TlRow *row, const TlInterval *interval)
{
  if (interval == NULL || (row->style != &tl_occupant_style && row->style != &tl_cpu_style))
    return TL_THREAD_NONE;

  const TlThreadInfo *thread =
      tl_catalog_find_occupant (row->data, row->cpu, interval->range.begin);

  return thread ? thread->identity.id : TL_THREAD_NONE;
}

static void
tl_resources_view_pick (TlTimelineView *base, const TlRow *row, const TlInterval *interval)
{
  TlDocument *document = tl_view_get_document (TL_VIEW (base));

  if (row->style == &tl_occupant_style && interval != NULL)
    tl_document_select_thread (document, get_thread (row, interval));
}

static void
tl_resources_view_activate (TlTimelineView *base, const TlRow *row, const TlInterval *interval)
{
  TlTarget target = tl_target ("control-flow");

  target.thread = get_thread (row, interval);
  if (target.thread != TL_THREAD_NONE)
    tl_document_reveal (tl_view_get_document (TL_VIEW (base)), &target);
  else
    TL_TIMELINE_VIEW_CLASS (tl_resources_view_parent_class)->activate (base, row, interval);
}

static void
tl_resources_view_refresh (TlView *view, TlChanges changes)
{
  TlTimelineView *base = TL_TIMELINE_VIEW (view);

  TL_VIEW_CLASS (tl_resources_view_parent_class)->refresh (view, changes);
  if (changes & (TL_CHANGE_MODEL | TL_CHANGE_FILTER | TL_CHANGE_THREAD))
    {
      g_autoptr (TlFilter) filter = tl_document_dup_parsed_filter (tl_view_get_document (view));

      tl_dim_kernel_rows (tl_timeline_view_get_scene (base)->highlight,
                          TL_RESOURCES_VIEW (view)->catalog, filter,
                          tl_document_get_thread (tl_view_get_document (view)));
    }
}

static void
tl_resources_view_reveal (TlView *view, const TlTarget *target)
{
  if (target->cpu != TL_CPU_ID_NONE)
    tl_timeline_view_show_row (TL_TIMELINE_VIEW (view), tl_resource_rows_get_cpu_key (target->cpu));
}

static void
tl_resources_view_finalize (GObject *object)
{
  g_clear_pointer (&TL_RESOURCES_VIEW (object)->catalog, tl_catalog_unref);
  G_OBJECT_CLASS (tl_resources_view_parent_class)->finalize (object);
}

static void
tl_resources_view_class_init (TlResourcesViewClass *klass)
{
  static const TlGutterColumn columns[] = { { N_ ("Resource") }, { NULL } };
  static const TlRowStyle *const legend[] = {
    &tl_occupant_style,
    &tl_cpu_style,
    &tl_softirq_style,
    NULL,
  };

  G_OBJECT_CLASS (klass)->finalize = tl_resources_view_finalize;
  TL_VIEW_CLASS (klass)->refresh = tl_resources_view_refresh;
  TL_VIEW_CLASS (klass)->reveal = tl_resources_view_reveal;
  TL_TIMELINE_VIEW_CLASS (klass)->columns = columns;
  TL_TIMELINE_VIEW_CLASS (klass)->legend = legend;
  TL_TIMELINE_VIEW_CLASS (klass)->fill = tl_resources_view_fill;
  TL_TIMELINE_VIEW_CLASS (klass)->pick = tl_resources_view_pick;
  TL_TIMELINE_VIEW_CLASS (klass)->activate = tl_resources_view_activate;
}

static void
tl_resources_view_init (TlResourcesView *self)
{
}

const TlViewInfo tl_resources_view_info = {
  .id = "resources",
  .title = N_ ("Resources"),
  .summary = N_ ("What each CPU and each interrupt handler was doing"),
  .kind = TL_VIEW_TIMELINE,
  .get_type = tl_resources_view_get_type,
  .commands = { tl_axis_commands, tl_timeline_commands },
  .events = TL_KERNEL_VIEW_EVENTS,
  .has_data = tl_model_has_cpus,
};
