/* The Details pane: the answer about what is selected, above the findings and an overview of the
 * whole trace. */
#include "state/analyses/findings/findings.h"
#include "views/base/query.h"
#include "views/details/answer.h"
#include "views/details/block.h"
#include "views/details/cards.h"
#include "views/details/sections.h"
#include "views/details/selection.h"
#include "views/details/trace-summary.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

/* A range that is being dragged is not worth adding up at every step. */
#define DRAG_PAUSE_MS 60

/* A live trace is never done, so its overview is worked out this often. */
#define LIVE_OVERVIEW_SECONDS 3

#define TL_TYPE_DETAILS_VIEW (tl_details_view_get_type ())
G_DECLARE_FINAL_TYPE (TlDetailsView, tl_details_view, TL, DETAILS_VIEW, TlView)

struct _TlDetailsView
{
  TlView parent_instance;

  GtkScrolledWindow *scroller;
  GtkLabel *title;
  GtkWidget *back;
  TlAnswer *answer;
  TlFindingCards *cards;
  TlDetailsBlock *recorded;

  /* These are in sight only while nothing is selected. */
  GtkWidget *time_box, *summary_box;
  TlDetailsBlock *time, *summary;

  TlQuery *findings_query;
  TlQuery *overview_query;
  gboolean keeps_scroll; /* The answer on its way is about the same selection. */

  /* The view is busy while either waits. */
  guint selection_source;
  guint overview_source;
  gint64 overview_began;
};

G_DEFINE_FINAL_TYPE (TlDetailsView, tl_details_view, TL_TYPE_VIEW)

static TlDocument *
get_document (TlDetailsView *self)
{
  return tl_view_get_document (TL_VIEW (self));
}

static void
stop_waiting (TlDetailsView *self, guint *source)
{
  if (*source == 0)
    return;
  g_clear_handle_id (source, g_source_remove);
  tl_view_release_busy (TL_VIEW (self));
}

static void
on_answer_shown (TlView *view, const char *title)
{
  TlDetailsView *self = TL_DETAILS_VIEW (view);
  gboolean had_selection = gtk_widget_get_visible (self->back);

  gtk_label_set_text (self->title, title ? title : _ ("Whole trace"));
  gtk_widget_set_visible (self->back, title != NULL);
  gtk_widget_set_visible (self->time_box, title == NULL);
  gtk_widget_set_visible (self->summary_box, title == NULL);
  if (!self->keeps_scroll && (had_selection || title != NULL))
    gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

static void
ask_about_selection (TlDetailsView *self)
{
  const TlDetails *given = tl_document_get_details (get_document (self));

  tl_answer_ask (self->answer,
                 given ? tl_details_copy (given) : tl_selection_describe (get_document (self)));
  stop_waiting (self, &self->selection_source);
}

static void
follow_selection (TlDetailsView *self)
{
  TlRange range;

  if (tl_document_get_details (get_document (self)) != NULL ||
      !tl_axis_get_selected_range (tl_view_get_axis (TL_VIEW (self)), &range))
    {
      ask_about_selection (self);
      return;
    }

  tl_answer_cancel (self->answer);
  stop_waiting (self, &self->selection_source);
  tl_view_hold_busy (TL_VIEW (self));
  self->selection_source =
      g_timeout_add_once (DRAG_PAUSE_MS, (GSourceOnceFunc) ask_about_selection, self);
}

static gpointer
find_findings (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  return tl_findings_find (model, TL_RANGE_ALL, cancellable, error);
}

static void
show_findings (TlView *view, gpointer findings)
{
  tl_finding_cards_set (TL_DETAILS_VIEW (view)->cards, findings);
}

typedef struct
{
  TlDetails *time;
  TlDetails *recorded;
} Overview;

static void
free_overview (gpointer data)
{
  g_autofree Overview *overview = data;

  tl_details_free (overview->time);
  tl_details_free (overview->recorded);
}

static gpointer
find_overview (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  const TlSubject none = { 0 };
  Overview overview = { tl_section_run (tl_section_time, model, &none, cancellable),
                        tl_section_run (tl_section_recorded, model, &none, cancellable) };

  return g_memdup2 (&overview, sizeof overview);
}

static void
show_overview (TlView *view, gpointer result)
{
  g_autofree Overview *overview = result;

  tl_details_block_set (TL_DETAILS_VIEW (view)->time, overview->time);
  tl_details_block_set (TL_DETAILS_VIEW (view)->recorded, overview->recorded);
}

static void
start_overview (TlDetailsView *self)
{
  self->overview_began = g_get_monotonic_time ();
  tl_query_start (self->findings_query, NULL);
  tl_query_start (self->overview_query, NULL);
  stop_waiting (self, &self->overview_source);
}

/* The overview would slow the loading of a trace that has an end, so it waits for that. */
static gboolean
is_overview_due (TlDetailsView *self)
{
  TlModel *model = tl_view_get_model (TL_VIEW (self));

  if (!tl_document_is_loading (get_document (self)))
    return TRUE;
  return tl_traceset_is_live (tl_model_get_traceset (model)) &&
         !tl_query_is_running (self->findings_query) &&
         !tl_query_is_running (self->overview_query) &&
         g_get_monotonic_time () - self->overview_began >
             LIVE_OVERVIEW_SECONDS * G_TIME_SPAN_SECOND;
}

static void
follow_model (TlDetailsView *self)
{
  tl_details_block_set (self->summary, tl_trace_summary_new_section (get_document (self)));
  if (self->overview_source != 0 || !is_overview_due (self))
    return;

  /* At this priority, the timelines draw their rows first. */
  tl_view_hold_busy (TL_VIEW (self));
  self->overview_source = g_idle_add_once ((GSourceOnceFunc) start_overview, self);
}

static void
tl_details_view_refresh (TlView *view, TlChanges changes)
{
  TlDetailsView *self = TL_DETAILS_VIEW (view);
  gboolean is_new = (changes & (TL_CHANGE_DETAILS | TL_CHANGE_SELECTION | TL_CHANGE_THREAD)) != 0;

  if (changes & TL_CHANGE_MODEL)
    follow_model (self);
  if (is_new || (changes & TL_CHANGE_MODEL && !tl_document_is_loading (get_document (self))))
    {
      self->keeps_scroll = !is_new;
      follow_selection (self);
    }
}

static void
copy_all (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlDetailsView *self = data;
  g_autoptr (GString) text = g_string_new (gtk_label_get_text (self->title));

  g_string_append_c (text, '\n');
  tl_answer_append_text (self->answer, text);
  if (gtk_widget_get_visible (self->summary_box))
    {
      tl_finding_cards_append_text (self->cards, text);
      tl_details_block_append_text (self->time, text);
      tl_details_block_append_text (self->recorded, text);
      tl_details_block_append_text (self->summary, text);
    }
  tl_widget_copy_text (GTK_WIDGET (self), text->str);
  tl_document_inform (get_document (self), "%s", _ ("Copied the details"));
}

static void
clear_selection (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlDocument *document = get_document (data);

  tl_axis_clear_selection (tl_document_get_axis (document));
  tl_document_select_thread (document, TL_THREAD_NONE);
  tl_document_set_details (document, NULL);
}

static void
tl_details_view_constructed (GObject *object)
{
  static const GActionEntry entries[] = { { "copy", copy_all }, { "clear", clear_selection } };
  static const TlQueryFuncs findings_funcs = { find_findings, show_findings, NULL,
                                               (GDestroyNotify) g_array_unref };
  static const TlQueryFuncs overview_funcs = { find_overview, show_overview, NULL, free_overview };
  TlDetailsView *self = TL_DETAILS_VIEW (object);
  TlView *view = TL_VIEW (object);
  TlDocument *document = tl_view_get_document (view);
  GtkWidget *box, *answer_box, *cards_box, *recorded_box;
  GtkWidget *root = tl_layout_load (TL_LAYOUT ("details"), "scroller", &self->scroller, "box", &box,
                                    "title", &self->title, "back", &self->back, "answer",
                                    &answer_box, "cards", &cards_box, "time", &self->time_box,
                                    "recorded", &recorded_box, "summary", &self->summary_box, NULL);

  G_OBJECT_CLASS (tl_details_view_parent_class)->constructed (object);

  tl_widget_add_actions (GTK_WIDGET (self), "details", entries, G_N_ELEMENTS (entries), self);
  gtk_container_set_focus_vadjustment (GTK_CONTAINER (box),
                                       gtk_scrolled_window_get_vadjustment (self->scroller));
  tl_view_set_content (view, root);

  self->answer = tl_answer_new (view, answer_box, on_answer_shown);
  self->cards = TL_FINDING_CARDS (tl_finding_cards_new (document));
  gtk_container_add (GTK_CONTAINER (cards_box), GTK_WIDGET (self->cards));
  self->time = tl_details_block_add (self->time_box, document);
  self->recorded = tl_details_block_add (recorded_box, document);
  self->summary = tl_details_block_add (self->summary_box, document);
  self->findings_query = tl_query_new (view, &findings_funcs);
  self->overview_query = tl_query_new (view, &overview_funcs);
}

static void
tl_details_view_dispose (GObject *object)
{
  TlDetailsView *self = TL_DETAILS_VIEW (object);

  g_clear_handle_id (&self->selection_source, g_source_remove);
  g_clear_handle_id (&self->overview_source, g_source_remove);
  g_clear_pointer (&self->answer, tl_answer_free);
  G_OBJECT_CLASS (tl_details_view_parent_class)->dispose (object);
}

static void
tl_details_view_class_init (TlDetailsViewClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = tl_details_view_constructed;
  G_OBJECT_CLASS (klass)->dispose = tl_details_view_dispose;
  TL_VIEW_CLASS (klass)->refresh = tl_details_view_refresh;
}

static void
tl_details_view_init (TlDetailsView *self)
{
}

const TlViewInfo tl_details_view_info = {
  .id = "details",
  .title = N_ ("Details"),
  .summary = N_ ("The answer about what is selected, and the findings"),
  .kind = TL_VIEW_SIDE,
  .get_type = tl_details_view_get_type,
};
