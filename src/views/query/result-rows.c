#include "views/query/result-rows.h"

#include "views/base/query.h"
#include "views/timeline/rows/lanes.h"
#include "views/timeline/widget/pin-list.h"
#include "views/timeline/widget/timeline-view.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define VIEW_ID "query-rows"

/* Each line is a GVariant in text form: the key, the TlRowKind, the name, :begin, :end and the SQL.
 * A later form gets another key. */
#define STATE_KEY "query.timeline-1"
#define LINE_TYPE "(tusxxs)"
#define COUNTER_SIZE 250

typedef struct
{
  guint64 key;
  guint32 kind;
  char *name;
  TlSqlRequest request;
  char *remark; /* Nullable: why it is empty or incomplete. */
} Definition;

static void
clear_definition (gpointer data)
{
  Definition *self = data;

  g_free (self->name);
  g_free (self->request.text);
  g_free (self->remark);
}

static GArray *
read_definitions (TlDocument *document)
{
  GArray *definitions = g_array_new (FALSE, FALSE, sizeof (Definition));

  g_array_set_clear_func (definitions, clear_definition);
  for (const char *const *line = tl_document_get_state (document, STATE_KEY); *line != NULL; line++)
    {
      g_autoptr (GVariant) parsed =
          g_variant_parse (G_VARIANT_TYPE (LINE_TYPE), *line, NULL, NULL, NULL);
      Definition each = { 0 };

      if (parsed == NULL)
        continue;
      g_variant_get (parsed, LINE_TYPE, &each.key, &each.kind, &each.name,
                     &each.request.focus.begin, &each.request.focus.end, &each.request.text);
      g_array_append_val (definitions, each);
    }
  return definitions;
}

static void
write_definitions (TlDocument *document, GArray *definitions)
{
  g_auto (GStrv) lines = g_new0 (char *, definitions->len + 1);

  for (guint i = 0; i < definitions->len; i++)
    {
      const Definition *each = &g_array_index (definitions, Definition, i);
      g_autoptr (GVariant) value = g_variant_ref_sink (
          g_variant_new (LINE_TYPE, each->key, each->kind, each->name, each->request.focus.begin,
                         each->request.focus.end, each->request.text));

      lines[i] = g_variant_print (value, FALSE);
    }
  tl_document_set_state (document, STATE_KEY, (const char *const *) lines);
}

/* From a result to rows */

static gboolean
holds (const TlSqlResult *result, guint column, gboolean wants_text)
{
  for (guint row = 0; row < result->n_rows; row++)
    if (tl_sql_result_get_row (result, row)[column].type != TL_SQL_NULL)
      return (tl_sql_result_get_row (result, row)[column].type == TL_SQL_TEXT) == wants_text;
  return FALSE;
}

/* The last column of numbers that do not name a time, a thread or a CPU. */
static guint
find_value_column (const TlSqlResult *result)
{
  for (guint i = result->columns->len; i-- > 0;)
    {
      TlColumnType type = tl_sql_result_get_column (result, i)->type;

      if (type != TL_COLUMN_TIME && !tl_column_type_is_id (type) && holds (result, i, FALSE))
        return i;
    }
  return TL_SQL_NO_COLUMN;
}

static guint
find_label_column (const TlSqlResult *result)
{
  for (guint i = 0; i < result->columns->len; i++)
    if (holds (result, i, TRUE))
      return i;
  return TL_SQL_NO_COLUMN;
}

gboolean
tl_sql_result_fits_timeline (const TlSqlResult *result, TlRowKind kind)
{
  const TlSqlRoles *roles = &result->roles;

  if (result->n_rows == 0 || result->is_cut || roles->time == TL_SQL_NO_COLUMN)
    return FALSE;
  if (kind == TL_ROW_COUNTER)
    return find_value_column (result) != TL_SQL_NO_COLUMN;
  return roles->end != TL_SQL_NO_COLUMN || roles->duration != TL_SQL_NO_COLUMN;
}

static void
add_to_lanes (TlLanes *lanes, const Definition *of, const TlSqlResult *result)
{
  gboolean is_counter = of->kind == TL_ROW_COUNTER;
  guint column = is_counter ? find_value_column (result) : find_label_column (result);
  const TlSqlRoles *roles = &result->roles;

  for (guint i = 0; i < result->n_rows; i++)
    {
      const TlSqlValue *row = tl_sql_result_get_row (result, i);
      TlSqlValue cell = column != TL_SQL_NO_COLUMN ? row[column] : TL_SQL_UNKNOWN;
      TlRange range = tl_sql_roles_get_range (roles, row);

      if (range.begin == TL_TIME_NONE)
        continue;
      if (!is_counter && row[MIN (roles->end, roles->duration)].type != TL_SQL_NULL)
        tl_lanes_add_interval (lanes, of->key, range, cell.type == TL_SQL_TEXT ? cell.text : NULL);
      else if (is_counter && cell.type != TL_SQL_NULL && cell.type != TL_SQL_TEXT)
        tl_lanes_add_value (lanes, of->key, range.begin, tl_sql_value_to_double (cell));
    }
}

void
tl_result_rows_add (TlDocument *document, const TlSqlResult *result, TlRowKind kind,
                    const char *name)
{
  g_autoptr (GArray) definitions = read_definitions (document);
  g_autoptr (GArray) pins = tl_pin_list_read (document);
  g_autofree char *usual_name =
      kind == TL_ROW_COUNTER
          ? g_strdup (tl_sql_result_get_column (result, find_value_column (result))->key)
          : g_strdup_printf (_ ("Query %u"), definitions->len + 1);
  Definition added = { 1,
                       kind,
                       g_strdup (name ? name : usual_name),
                       { g_strdup (result->request->text), result->request->focus } };

  for (guint i = 0; i < definitions->len; i++)
    added.key = MAX (added.key, g_array_index (definitions, Definition, i).key + 1);
  g_array_append_val (definitions, added);
  g_array_append_vals (
      pins, &(TlPin){ { added.key, 0, g_strdup (added.name) }, g_intern_string (VIEW_ID) }, 1);

  tl_pin_list_write (pins, document);
  write_definitions (document, definitions);

  TlTarget target = tl_target (TL_PINS_HOST);

  tl_document_reveal (document, &target);
}

/* The view */

#define TL_TYPE_RESULT_ROWS_VIEW (tl_result_rows_view_get_type ())
G_DECLARE_FINAL_TYPE (TlResultRowsView, tl_result_rows_view, TL, RESULT_ROWS_VIEW, TlTimelineView)

typedef struct
{
  GArray *definitions;
  TlLanes *lanes;
} Rows;

struct _TlResultRowsView
{
  TlTimelineView parent_instance;
  TlQuery *query;
  Rows *rows; /* NULL at first. */
};

G_DEFINE_FINAL_TYPE (TlResultRowsView, tl_result_rows_view, TL_TYPE_TIMELINE_VIEW)

static void
free_rows (gpointer data)
{
  Rows *rows = data;

  g_array_unref (rows->definitions);
  tl_lanes_free (rows->lanes);
  g_free (rows);
}

static gpointer
make_rows (TlModel *model, gpointer definitions, GCancellable *cancellable, GError **error)
{
  Rows rows = { definitions };
  g_autoptr (TlLanes) lanes = tl_lanes_new ();

  for (guint i = 0; i < rows.definitions->len; i++)
    {
      Definition *each = &g_array_index (rows.definitions, Definition, i);
      g_autoptr (TlSqlResult) result =
          tl_sql_result_new (model, &each->request, cancellable, error);

      if (result == NULL)
        return NULL;
      if (tl_sql_result_fits_timeline (result, each->kind))
        add_to_lanes (lanes, each, result);
      else
        each->remark = g_strdup (result->mistake  ? result->mistake
                                 : result->is_cut ? _ ("too many rows")
                                                  : _ ("no rows"));
    }

  tl_lanes_finish (lanes, tl_model_get_range (model).end);
  rows = (Rows){ g_array_ref (definitions), g_steal_pointer (&lanes) };
  return g_memdup2 (&rows, sizeof rows);
}

static void
show_rows (TlView *view, gpointer rows)
{
  TlResultRowsView *self = TL_RESULT_ROWS_VIEW (view);
  Rows *earlier = self->rows;

  self->rows = rows;
  tl_timeline_view_refill (TL_TIMELINE_VIEW (self));
  g_clear_pointer (&earlier, free_rows);
}

static const Definition *
find_made (const TlResultRowsView *self, const Definition *wanted)
{
  for (guint i = 0; self->rows != NULL && i < self->rows->definitions->len; i++)
    {
      const Definition *each = &g_array_index (self->rows->definitions, Definition, i);

      if (each->key == wanted->key && g_str_equal (each->request.text, wanted->request.text))
        return each;
    }
  return NULL;
}

/* A row is there while its statement runs, so that one that never ends can be unpinned. */
static void
tl_result_rows_view_fill (TlTimelineView *view, TlRowTree *tree)
{
  TlResultRowsView *self = TL_RESULT_ROWS_VIEW (view);
  g_autoptr (GArray) definitions = read_definitions (tl_view_get_document (TL_VIEW (view)));

  for (guint i = 0; i < definitions->len; i++)
    {
      const Definition *each = &g_array_index (definitions, Definition, i);
      const Definition *made = find_made (self, each);
      TlRow row = { each->key, each->name, .cpu = TL_CPU_ID_NONE,
                    .size = each->kind == TL_ROW_COUNTER ? COUNTER_SIZE : 0 };

      if (made != NULL && tl_lanes_fill (self->rows->lanes, each->key, tree, TL_ROW_ROOT, &row))
        continue;

      const char *remark = made == NULL   ? _ ("running")
                           : made->remark ? made->remark
                                          : _ ("no rows");
      g_autofree char *name = g_strdup_printf ("%s (%s)", each->name, remark);

      row.name = name;
      tl_row_tree_add (tree, TL_ROW_ROOT, &row);
    }

  if (definitions->len == 0)
    tl_view_show_empty (TL_VIEW (view), _ ("No rows"),
                        _ ("The Query view can add a result to the timeline."), NULL);
}

static void
run_statements (TlResultRowsView *self)
{
  tl_query_start (self->query, read_definitions (tl_view_get_document (TL_VIEW (self))));
}

static void
on_definitions_changed (TlResultRowsView *self)
{
  run_statements (self);
  tl_view_queue_refresh (TL_VIEW (self), TL_CHANGE_MODEL);
}

static gboolean
is_pinned (GArray *pins, const Definition *definition)
{
  for (guint i = 0; i < pins->len; i++)
    {
      const TlPin *pin = &g_array_index (pins, TlPin, i);

      if (g_str_equal (pin->view, VIEW_ID) &&
          (pin->ref.key == definition->key || pin->ref.key == TL_ROW_KEY_NONE))
        return TRUE;
    }
  return FALSE;
}

static void
remove_unpinned (TlResultRowsView *self)
{
  TlDocument *document = tl_view_get_document (TL_VIEW (self));
  g_autoptr (GArray) definitions = read_definitions (document);
  g_autoptr (GArray) pins = tl_pin_list_read (document);
  guint n_before = definitions->len;

  for (guint i = definitions->len; i-- > 0;)
    if (!is_pinned (pins, &g_array_index (definitions, Definition, i)))
      g_array_remove_index (definitions, i);
  if (definitions->len < n_before)
    write_definitions (document, definitions);
}

static void
tl_result_rows_view_constructed (GObject *object)
{
  static const TlQueryFuncs funcs = { make_rows, show_rows, (GDestroyNotify) g_array_unref,
                                      free_rows };
  TlResultRowsView *self = TL_RESULT_ROWS_VIEW (object);

  G_OBJECT_CLASS (tl_result_rows_view_parent_class)->constructed (object);

  TlDocument *document = tl_view_get_document (TL_VIEW (self));

  self->query = tl_query_new (TL_VIEW (self), &funcs);
  tl_connect_swapped (document, "state-changed::" STATE_KEY, on_definitions_changed, self);
  tl_connect_swapped (document, "state-changed::" TL_PINS_KEY, remove_unpinned, self);
  tl_connect_swapped (document, "loaded", run_statements, self);
  run_statements (self);
}

static void
tl_result_rows_view_finalize (GObject *object)
{
  g_clear_pointer (&TL_RESULT_ROWS_VIEW (object)->rows, free_rows);
  G_OBJECT_CLASS (tl_result_rows_view_parent_class)->finalize (object);
}

static void
tl_result_rows_view_class_init (TlResultRowsViewClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = tl_result_rows_view_constructed;
  G_OBJECT_CLASS (klass)->finalize = tl_result_rows_view_finalize;
  TL_TIMELINE_VIEW_CLASS (klass)->fill = tl_result_rows_view_fill;
}

static void
tl_result_rows_view_init (TlResultRowsView *self)
{
}

static gboolean
has_no_tab (TlModel *model)
{
  return FALSE;
}

const TlViewInfo tl_query_rows_view_info = {
  .id = VIEW_ID,
  .title = N_ ("Query Rows"),
  .summary = N_ ("The results that were added to the timeline"),
  .kind = TL_VIEW_TIMELINE,
  .get_type = tl_result_rows_view_get_type,
  .commands = { tl_axis_commands, tl_timeline_commands },
  .has_data = has_no_tab,
};
