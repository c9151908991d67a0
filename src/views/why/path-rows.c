#include "views/why/path-rows.h"

#include "state/analyses/timelines/names.h"
#include "views/kernel/colours.h"
#include "views/kernel/links.h"

#include <glib/gi18n.h>
#include <math.h>

/* More arrows than this would hide the bars. */
#define MAX_HANDOVERS 150

#define WHOLE_PATH_KEY G_MAXUINT64
#define FIRST_LANE_NODE 2

/* The row of one thread. */
typedef struct
{
  TlThreadId thread;
  TlRowId row;
} Lane;

struct _TlPathRows
{
  TlCatalog *catalog;
  GArray *path;
  GPtrArray *functions; /* For each segment; nullable. */
  TlHistory *history;   /* state: a TlPathCause. detail: the segment's index. */
  TlRowId whole_row;
  GArray *lanes;
  GHashTable *lane_numbers; /* From a thread to its lane's index, plus 1. */
};

static const TlPathSegment *
get_segment (const TlPathRows *self, guint index)
{
  return &g_array_index (self->path, TlPathSegment, index);
}

static void
label_segment (const TlRow *row, const TlPayload *payload, GString *text)
{
  const TlPathRows *self = row->data;
  const TlPathSegment *segment = get_segment (self, payload->detail);
  const TlThreadInfo *thread = tl_catalog_get_thread (self->catalog, segment->thread);
  const char *function = g_ptr_array_index (self->functions, payload->detail);
  const char *syscall = tl_string_table_get (self->catalog->strings, segment->syscall);

  if (row->key == WHOLE_PATH_KEY)
    g_string_append_printf (text, "%s: %s", thread ? thread->identity.name : "",
                            _ (tl_path_style.states[segment->cause].name));
  else
    g_string_append_printf (text, "%s%s%s", function ? function : "",
                            function && *syscall ? " › " : "", syscall);
}

static void
describe_segment (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  const TlPathRows *self = row->data;
  const TlPathSegment *segment = get_segment (self, interval->payload.detail);
  const char *function = g_ptr_array_index (self->functions, interval->payload.detail);
  g_autofree char *name = tl_catalog_dup_thread_name (self->catalog, segment->thread);
  TlTarget target = tl_target_thread (segment->thread, segment->range);
  TlTarget calls = tl_target_calls (segment->thread, segment->range);

  tl_details_add_link (details, _ ("Thread"), name, &target);
  tl_details_add (details, _ ("State"), "%s", _ (tl_path_style.states[segment->cause].name));
  if (function != NULL)
    tl_details_add_link (details, _ ("Function"), function, &calls);
  if (segment->syscall != 0)
    tl_details_add_link (details, _ ("System call"),
                         tl_string_table_get (self->catalog->strings, segment->syscall), &target);
  details->subject = (TlSubject){ TL_ASPECT_SYSCALL, segment->thread, segment->range };
}

#define CAUSE_LOOK(cause, ...) [cause] = { tl_path_cause_titles[cause], __VA_ARGS__ }
#define WAIT_LOOKS                                                                                 \
  CAUSE_LOOK (TL_PATH_WAIT_CPU, TL_COLOURS_WAIT_CPU, 1),                                           \
      CAUSE_LOOK (TL_PATH_TIMER, TL_COLOURS_TIMER, 1),                                             \
      CAUSE_LOOK (TL_PATH_DISK, TL_COLOURS_DISK, 1),                                               \
      CAUSE_LOOK (TL_PATH_NETWORK, TL_COLOURS_NETWORK, 1),                                         \
      CAUSE_LOOK (TL_PATH_INTERRUPT, TL_COLOURS_BLOCKED, 1),                                       \
      CAUSE_LOOK (TL_PATH_UNKNOWN, TL_COLOURS_UNKNOWN, 0.5f, TL_LOOK_QUIET | TL_LOOK_DOTTED)

/* The causes use up a row's states, so this look takes the place of the one that is never drawn. */
#define IN_SYSCALL TL_PATH_ABSENT

const TlRowStyle tl_path_style = {
  .title = N_ ("Critical path"),
  .states = {
    [IN_SYSCALL] = { N_ ("System call"), TL_COLOURS_SYSCALL, 1 },
    CAUSE_LOOK (TL_PATH_RUNNING, TL_COLOURS_USER, 1),
    WAIT_LOOKS,
  },
};

const TlStateLook *
tl_path_segment_get_look (const TlPathSegment *segment)
{
  gboolean is_in_syscall = segment->cause == TL_PATH_RUNNING && segment->syscall != 0;

  return &tl_path_style.states[is_in_syscall ? IN_SYSCALL : segment->cause];
}

static TlColour
pick_colour (const TlRow *row, const TlPayload *payload, const TlPalette *palette)
{
  return tl_state_look_get_colour (
      tl_path_segment_get_look (get_segment (row->data, payload->detail)), palette);
}

static const TlRowStyle row_style = {
  .states = { CAUSE_LOOK (TL_PATH_RUNNING, TL_COLOURS_USER, 1, TL_LOOK_PICKED), WAIT_LOOKS },
  .pick_colour = pick_colour,
  .losses = TL_LOSSES_ALL,
  .label = label_segment,
  .describe = describe_segment,
};

static guint
get_lane_index (const TlPathRows *self, TlThreadId thread)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->lane_numbers, GUINT_TO_POINTER (thread))) - 1;
}

static TlRowId
obtain_lane (TlPathRows *self, TlThreadId thread)
{
  if (!g_hash_table_contains (self->lane_numbers, GUINT_TO_POINTER (thread)))
    {
      g_array_append_vals (self->lanes,
                           &(Lane){ thread, tl_history_add_row (self->history, TL_ROW_STATES) }, 1);
      g_hash_table_insert (self->lane_numbers, GUINT_TO_POINTER (thread),
                           GUINT_TO_POINTER (self->lanes->len));
    }

  return g_array_index (self->lanes, Lane, get_lane_index (self, thread)).row;
}

TlPathRows *
tl_path_rows_new (TlModel *model, TlThreadId thread, TlRange range, GCancellable *cancellable,
                  GError **error)
{
  TlRange lived = tl_critical_path_limit_range (model, thread, range);
  GArray *path = tl_critical_path_find (model, thread, lived, cancellable, error);

  if (path == NULL)
    return NULL;

  TlPathRows *self = g_new (TlPathRows, 1);

  *self =
      (TlPathRows){ tl_model_ref_catalog (model), path, g_ptr_array_new (), tl_history_new (NULL) };
  self->whole_row = tl_history_add_row (self->history, TL_ROW_STATES);
  self->lanes = g_array_new (FALSE, FALSE, sizeof (Lane));
  self->lane_numbers = g_hash_table_new (NULL, NULL);
  obtain_lane (self, thread);

  for (guint i = 0; i < path->len; i++)
    {
      const TlPathSegment *segment = get_segment (self, i);
      const TlRowId rows[] = { self->whole_row, obtain_lane (self, segment->thread) };

      g_ptr_array_add (self->functions, (gpointer) tl_path_segment_get_function (segment, model));
      for (guint j = 0; j < G_N_ELEMENTS (rows); j++)
        {
          tl_history_set (self->history, rows[j], segment->range.begin,
                          (TlPayload){ .detail = i, .state = segment->cause });
          tl_history_set (self->history, rows[j], segment->range.end,
                          (TlPayload){ .state = TL_STATE_NONE });
        }
    }

  tl_history_publish (self->history, tl_model_get_range (model).end);
  return self;
}

void
tl_path_rows_free (TlPathRows *self)
{
  g_hash_table_unref (self->lane_numbers);
  g_array_unref (self->lanes);
  tl_history_free (self->history);
  g_ptr_array_unref (self->functions);
  g_array_unref (self->path);
  tl_catalog_unref (self->catalog);
  g_free (self);
}

GArray *
tl_path_rows_get_path (TlPathRows *self)
{
  return self->path;
}

char *
tl_path_rows_dup_subject (TlPathRows *self)
{
  return tl_catalog_dup_thread_name (self->catalog, g_array_index (self->lanes, Lane, 0).thread);
}

void
tl_path_rows_fill (TlPathRows *self, TlRowTree *tree)
{
  g_autofree char *subject = tl_path_rows_dup_subject (self);
  g_autofree char *title = g_strdup_printf (_ ("Path of %s"), subject);
  TlRowNode whole = tl_row_tree_add (tree, TL_ROW_ROOT,
                                     &(TlRow){ WHOLE_PATH_KEY, title, &row_style, self->history,
                                               self->whole_row, TL_ROW_IS_HEADING, .data = self });

  for (guint i = 0; i < self->lanes->len; i++)
    {
      const Lane *lane = &g_array_index (self->lanes, Lane, i);
      g_autofree char *name = tl_catalog_dup_thread_name (self->catalog, lane->thread);

      tl_row_tree_add (tree, whole,
                       &(TlRow){ lane->thread, name, &row_style, self->history, lane->row,
                                 .thread = lane->thread, .data = self });
    }
}

typedef struct
{
  const TlPathRows *rows;
  guint n_handovers;
  guint segments[MAX_HANDOVERS]; /* Those that another thread hands over to. */
} Handovers;

static gboolean
collect_handover (const TlInterval *interval, gpointer data)
{
  Handovers *found = data;
  guint index = interval->payload.detail;

  if (index > 0 &&
      get_segment (found->rows, index - 1)->thread != get_segment (found->rows, index)->thread)
    found->segments[found->n_handovers++] = index;
  return found->n_handovers < MAX_HANDOVERS;
}

void
tl_path_rows_draw_handovers (TlPathRows *self, TlRowTree *tree, TlScene *scene, TlCanvas *canvas)
{
  Handovers found = { self };

  tl_history_foreach (self->history, self->whole_row, tl_axis_get_visible (scene->axis), 1,
                      collect_handover, &found);

  for (guint i = 0; i < found.n_handovers && found.n_handovers < MAX_HANDOVERS; i++)
    {
      const TlPathSegment *segment = get_segment (self, found.segments[i]);
      int from_row =
          tl_row_tree_get_index (tree, FIRST_LANE_NODE + get_lane_index (self, segment[-1].thread));
      int to_row =
          tl_row_tree_get_index (tree, FIRST_LANE_NODE + get_lane_index (self, segment->thread));
      TlPoint from = { floor (tl_scene_time_to_x (scene, segment->range.begin)) + 0.5 }, to = from;

      if (from_row == TL_ROW_INDEX_NONE || to_row == TL_ROW_INDEX_NONE)
        continue;
      tl_scene_get_row_anchor (scene, from_row, &from.y);
      tl_scene_get_row_anchor (scene, to_row, &to.y);
      tl_canvas_arrow (canvas, from, to, scene->palette.text, 1);
    }
}
