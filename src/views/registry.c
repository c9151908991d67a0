#include "state/tables/registry.h"
#include "state/tables/cursor.h"
#include "views/spans/span-view.h"
#include "views/table/table-view.h"

#include <glib/gi18n.h>

#define TL_VIEW_ENTRY(name) extern const TlViewInfo tl_##name##_view_info;
#define TL_VIEW_FAMILY(name)
#define TL_VIEW_GROUP(title)
#include "views/view-list.h"
#undef TL_VIEW_ENTRY
#undef TL_VIEW_FAMILY
#undef TL_VIEW_GROUP

#define TL_TABLE_ENTRY(name)                                                                       \
  static gboolean has_##name (TlModel *model)                                                      \
  {                                                                                                \
    return tl_table_def_has_events (&tl_##name##_table, model);                                    \
  }
#include "state/tables/table-list.h"
#undef TL_TABLE_ENTRY

/* In the order of tl_table_def_list(). */
static gboolean (*const table_has_data[]) (TlModel *model) = {
#define TL_TABLE_ENTRY(name) has_##name,
#include "state/tables/table-list.h"
#undef TL_TABLE_ENTRY
};

static GPtrArray *views;
static GPtrArray *groups; /* The title of each view's group. */

static void
add_view (const TlViewInfo *info, const char *group)
{
  g_ptr_array_add (views, (gpointer) info);
  g_ptr_array_add (groups, (gpointer) group);
}

static void
add_span_views (const char *group)
{
  for (guint i = 0; i < TL_N_SPAN_SOURCES; i++)
    add_view (tl_span_view_describe (tl_span_sources[i]), group);
}

static void
add_table_views (const char *group)
{
  static TlViewInfo infos[G_N_ELEMENTS (table_has_data)];

  for (guint i = 0; i < G_N_ELEMENTS (infos); i++)
    if (tl_table_def_list ()[i]->title != NULL)
      {
        infos[i] = tl_table_view_describe (tl_table_def_list ()[i]);
        infos[i].has_data = table_has_data[i];
        add_view (&infos[i], group);
      }
}

static void
add_all_views (void)
{
  const char *group = NULL;

  views = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  groups = g_ptr_array_new ();

#define TL_VIEW_ENTRY(name) add_view (&tl_##name##_view_info, group);
#define TL_VIEW_FAMILY(name) add_##name##_views (group);
#define TL_VIEW_GROUP(title) group = title;
#include "views/view-list.h"
}

const TlViewInfo *const *
tl_view_list (void)
{
  if (views == NULL)
    add_all_views ();
  return (const TlViewInfo *const *) views->pdata;
}

const char *
tl_view_get_group (const TlViewInfo *info)
{
  for (guint i = 0; tl_view_list ()[i] != NULL; i++)
    if (views->pdata[i] == info)
      return groups->pdata[i];
  return NULL;
}
