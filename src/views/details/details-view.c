/* The Details pane: what was last selected in any view, or else the traceset as a whole. */
#include "views/base/view.h"
#include "views/details/trace-summary.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define ROW_SPACING 3
#define KEY_WIDTH_CHARS 18

/* Laying out more would stall the window. Copying gives all of it. */
#define MAX_ROWS 120
#define MAX_SHOWN_CHARS 2000

#define TL_TYPE_DETAILS_VIEW (tl_details_view_get_type ())
G_DECLARE_FINAL_TYPE (TlDetailsView, tl_details_view, TL, DETAILS_VIEW, TlView)

struct _TlDetailsView
{
  TlView parent_instance;

  GtkWidget *title;
  GtkWidget *sentence;
  GtkWidget *grid;
  TlDetails *summary; /* Shown while the document has no details. */
};

G_DEFINE_FINAL_TYPE (TlDetailsView, tl_details_view, TL_TYPE_VIEW)

static const TlDetails *
get_details (TlDetailsView *self)
{
  TlDocument *document = tl_view_get_document (TL_VIEW (self));
  const TlDetails *details = tl_document_get_details (document);

  if (details == NULL && self->summary == NULL)
    self->summary = tl_trace_summary_new (document);
  return details ? details : self->summary;
}

static gboolean
is_heading (const TlDetailsItem *item)
{
  return item->text == NULL && item->time == TL_TIME_NONE;
}

static char *
dup_value (TlDetailsView *self, const TlDetailsItem *item)
{
  return item->text ? g_strdup (item->text)
                    : tl_axis_format_time (tl_view_get_axis (TL_VIEW (self)), item->time);
}

/* A link's address is its item's index. */
static void
append_markup (TlDetailsView *self, GString *markup, GArray *items, guint index)
{
  const TlDetailsItem *item = &g_array_index (items, TlDetailsItem, index);
  g_autofree char *text = dup_value (self, item);
  gboolean is_cut = g_utf8_strlen (text, -1) > MAX_SHOWN_CHARS;
  g_autofree char *escaped = g_markup_escape_text (
      text, is_cut ? g_utf8_offset_to_pointer (text, MAX_SHOWN_CHARS) - text : -1);

  if (item->link != NULL)
    g_string_append_printf (markup, "<a href=\"%u\">%s</a>", index, escaped);
  else
    g_string_append (markup, escaped);
  if (is_cut)
    g_string_append (markup, "…");
}

static gboolean
follow_link (GtkWidget *label, const char *address, TlDetailsView *self)
{
  const TlDetails *details = get_details (self);
  GArray *items = label == self->sentence ? details->sentence : details->rows;
  guint64 index = g_ascii_strtoull (address, NULL, 10);
  const TlTarget *link =
      index < items->len ? g_array_index (items, TlDetailsItem, index).link : NULL;

  if (link != NULL)
    tl_document_reveal (tl_view_get_document (TL_VIEW (self)), link);
  return TRUE;
}

static GtkWidget *
create_value (TlDetailsView *self)
{
  GtkWidget *label = tl_label_new (NULL, "numeric");

  g_object_set (label, "selectable", TRUE, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                "track-visited-links", FALSE, "hexpand", TRUE, NULL);
  g_signal_connect (label, "activate-link", G_CALLBACK (follow_link), self);
  return label;
}

static void
add_row (TlDetailsView *self, GArray *rows, guint index)
{
  const TlDetailsItem *item = &g_array_index (rows, TlDetailsItem, index);
  GtkWidget *key = tl_label_new (item->key, is_heading (item) ? "heading" : "dim-label");

  g_object_set (key, "valign", GTK_ALIGN_START, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  if (is_heading (item))
    {
      gtk_widget_set_margin_top (key, ROW_SPACING * 2);
      gtk_grid_attach (GTK_GRID (self->grid), key, 0, index, 2, 1);
      return;
    }

  GtkWidget *value = create_value (self);
  g_autoptr (GString) markup = g_string_new (NULL);

  if (g_utf8_strlen (item->key, -1) <= KEY_WIDTH_CHARS)
    gtk_label_set_ellipsize (GTK_LABEL (key), PANGO_ELLIPSIZE_NONE);
  else
    g_object_set (key, "width-chars", KEY_WIDTH_CHARS, "tooltip-text", item->key, NULL);

  append_markup (self, markup, rows, index);
  gtk_label_set_markup (GTK_LABEL (value), markup->str);
  gtk_label_set_mnemonic_widget (GTK_LABEL (key), value);
  gtk_grid_attach (GTK_GRID (self->grid), key, 0, index, 1, 1);
  gtk_grid_attach (GTK_GRID (self->grid), value, 1, index, 1, 1);
}

static void
show_details (TlDetailsView *self, const TlDetails *details)
{
  g_autoptr (GString) sentence = g_string_new (NULL);

  gtk_label_set_text (GTK_LABEL (self->title), details->title);

  for (guint i = 0; i < details->sentence->len; i++)
    append_markup (self, sentence, details->sentence, i);
  gtk_label_set_markup (GTK_LABEL (self->sentence), sentence->str);
  gtk_widget_set_visible (self->sentence, sentence->len > 0);

  tl_container_clear (self->grid);
  for (guint i = 0; i < MIN (details->rows->len, MAX_ROWS); i++)
    add_row (self, details->rows, i);
  if (details->rows->len > MAX_ROWS)
    gtk_grid_attach (GTK_GRID (self->grid), tl_label_new (_ ("Copy to get the rest"), "dim-label"),
                     0, MAX_ROWS, 2, 1);
  gtk_widget_show_all (self->grid);
}

static void
tl_details_view_refresh (TlView *view, TlChanges changes)
{
  TlDetailsView *self = TL_DETAILS_VIEW (view);

  if (changes & TL_CHANGE_MODEL)
    g_clear_pointer (&self->summary, tl_details_free);

  gboolean summary_is_stale =
      self->summary == NULL && tl_document_get_details (tl_view_get_document (view)) == NULL;

  if (summary_is_stale || changes & (TL_CHANGE_DETAILS | TL_CHANGE_TIME_STYLE))
    show_details (self, get_details (self));
}

static void
copy_all (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlDetailsView *self = data;
  const TlDetails *details = get_details (self);
  g_autoptr (GString) text = g_string_new (details->title);

  g_string_append_c (text, '\n');
  for (guint i = 0; i < details->sentence->len; i++)
    g_string_append (text, g_array_index (details->sentence, TlDetailsItem, i).text);
  if (details->sentence->len > 0)
    g_string_append_c (text, '\n');

  for (guint i = 0; i < details->rows->len; i++)
    {
      const TlDetailsItem *item = &g_array_index (details->rows, TlDetailsItem, i);
      g_autofree char *value = is_heading (item) ? NULL : dup_value (self, item);

      if (value == NULL)
        g_string_append_printf (text, "\n%s\n", item->key);
      else
        g_string_append_printf (text, "%s: %s\n", item->key, value);
    }
  tl_widget_copy_text (GTK_WIDGET (self), text->str);
  tl_document_inform (tl_view_get_document (TL_VIEW (self)), _ ("Copied the details"));
}

static void
tl_details_view_constructed (GObject *object)
{
  TlDetailsView *self = TL_DETAILS_VIEW (object);
  GtkWidget *box;
  GtkWidget *scrolled = tl_layout_load (TL_LAYOUT ("details"), "box", &box, "title", &self->title,
                                        "sentence", &self->sentence, "grid", &self->grid, NULL);

  G_OBJECT_CLASS (tl_details_view_parent_class)->constructed (object);

  tl_widget_add_actions (GTK_WIDGET (self), "details", &(GActionEntry){ "copy", copy_all }, 1,
                         self);
  g_signal_connect (self->sentence, "activate-link", G_CALLBACK (follow_link), self);
  gtk_container_set_focus_vadjustment (
      GTK_CONTAINER (box), gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (scrolled)));
  tl_view_set_content (TL_VIEW (self), scrolled);
}

static void
tl_details_view_finalize (GObject *object)
{
  g_clear_pointer (&TL_DETAILS_VIEW (object)->summary, tl_details_free);
  G_OBJECT_CLASS (tl_details_view_parent_class)->finalize (object);
}

static void
tl_details_view_class_init (TlDetailsViewClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = tl_details_view_constructed;
  G_OBJECT_CLASS (klass)->finalize = tl_details_view_finalize;
  TL_VIEW_CLASS (klass)->refresh = tl_details_view_refresh;
}

static void
tl_details_view_init (TlDetailsView *self)
{
}

const TlViewInfo tl_details_view_info = {
  .id = "details",
  .title = N_ ("Details"),
  .summary = N_ ("The selected event or interval"),
  .kind = TL_VIEW_SIDE,
  .get_type = tl_details_view_get_type,
};
