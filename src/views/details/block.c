#include "views/details/block.h"

#include "views/details/selection.h"
#include "views/details/share-bars.h"
#include "views/details/words.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define ROW_SPACING 3
#define COLUMN_SPACING 8
#define HEADING_MARGIN 10
#define KEY_WIDTH_CHARS 13
#define LINK_KEY "tl-link"

/* Laying out more would stall the window. Copying gives all of it. */
#define MAX_ROWS 120

struct _TlDetailsBlock
{
  GtkBox parent_instance;

  TlDocument *document;
  TlDetails *details;
  GPtrArray *links; /* The TlTargets in @details, by their addresses in the labels. */
};

G_DEFINE_FINAL_TYPE (TlDetailsBlock, tl_details_block, GTK_TYPE_BOX)

static gboolean
follow_link (TlDetailsBlock *self, const char *address)
{
  guint64 index = g_ascii_strtoull (address, NULL, 10);

  if (index < self->links->len)
    tl_selection_follow_link (self->document, self->links->pdata[index]);
  return TRUE;
}

static void
follow_button (TlDetailsBlock *self, GObject *button)
{
  tl_selection_follow_link (self->document, g_object_get_data (button, LINK_KEY));
}

static GtkWidget *
create_wrapping_label (const char *text, const char *style_class)
{
  GtkWidget *label = tl_label_new (text, style_class);

  g_object_set (label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "hexpand", TRUE, NULL);
  return label;
}

/* GTK gives a screen reader each link as a child of its label, but without a name. It makes them
 * anew whenever it parses the markup again, which a new allocation follows. */
static void
name_links (GtkWidget *label)
{
  AtkObject *accessible = gtk_widget_get_accessible (label);

  for (int i = 0; i < atk_hypertext_get_n_links (ATK_HYPERTEXT (accessible)); i++)
    {
      AtkHyperlink *link = atk_hypertext_get_link (ATK_HYPERTEXT (accessible), i);
      AtkObject *child = atk_object_ref_accessible_child (accessible, i);
      g_autofree char *words = g_utf8_substring (gtk_label_get_text (GTK_LABEL (label)),
                                                 atk_hyperlink_get_start_index (link),
                                                 atk_hyperlink_get_end_index (link));

      atk_object_set_name (child, words);
      g_object_unref (child);
    }
}

static GtkWidget *
create_value (TlDetailsBlock *self, const TlDetailsItem *item)
{
  GtkWidget *label = create_wrapping_label (NULL, item->words ? NULL : "numeric");
  g_autoptr (GString) markup = g_string_new (NULL);
  guint n_earlier_links = self->links->len;

  tl_item_append_markup (item, tl_document_get_axis (self->document), markup, self->links);
  g_object_set (label, "track-visited-links", FALSE, "selectable", item->kind == TL_ITEM_ROW, NULL);
  tl_label_forbid_hyphens (label);
  gtk_label_set_markup (GTK_LABEL (label), markup->str);
  if (self->links->len > n_earlier_links)
    {
      name_links (label);
      g_signal_connect (label, "size-allocate", G_CALLBACK (name_links), NULL);
    }
  g_signal_connect_swapped (label, "activate-link", G_CALLBACK (follow_link), self);
  return label;
}

static void
add_row (TlDetailsBlock *self, GtkGrid *grid, guint index, const TlDetailsItem *item)
{
  GtkWidget *key = tl_label_new (item->key, "dim-label");
  GtkWidget *value = create_value (self, item);

  gtk_widget_set_valign (key, GTK_ALIGN_START);
  if (g_utf8_strlen (item->key, -1) > KEY_WIDTH_CHARS)
    g_object_set (key, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars",
                  KEY_WIDTH_CHARS, "max-width-chars", KEY_WIDTH_CHARS, NULL);
  gtk_label_set_mnemonic_widget (GTK_LABEL (key), value);
  gtk_grid_attach (grid, key, 0, index, 1, 1);
  gtk_grid_attach (grid, value, 1, index, 1, 1);
}

static GtkWidget *
create_rows (TlDetailsBlock *self, const TlDetailsItem *items, guint n_items)
{
  GtkWidget *grid = g_object_new (GTK_TYPE_GRID, "row-spacing", ROW_SPACING, "column-spacing",
                                  COLUMN_SPACING, NULL);

  for (guint i = 0; i < n_items; i++)
    add_row (self, GTK_GRID (grid), i, &items[i]);
  return grid;
}

/* A note or a share. */
static GtkWidget *
create_line (TlDetailsBlock *self, const TlDetailsItem *item)
{
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, COLUMN_SPACING);

  if (item->has_swatch)
    gtk_container_add (GTK_CONTAINER (line), tl_swatch_new (item));
  else if (item->kind == TL_ITEM_SHARE)
    tl_widget_underline_share (line, item);
  else if (item->key != NULL)
    gtk_container_add (GTK_CONTAINER (line),
                       g_object_new (GTK_TYPE_LABEL, "label", item->key, "width-chars", 2, "valign",
                                     GTK_ALIGN_START, NULL));

  gtk_container_add (GTK_CONTAINER (line), create_value (self, item));
  if (item->kind == TL_ITEM_SHARE)
    {
      GtkWidget *figure = tl_label_new (item->text, "numeric");

      gtk_widget_set_valign (figure, GTK_ALIGN_START);
      gtk_container_add (GTK_CONTAINER (line), figure);
      if (!item->has_swatch)
        tl_widget_add_class (line, "underlined");
    }
  return line;
}

static GtkWidget *
create_button (TlDetailsBlock *self, const TlDetailsItem *item)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", item->text, "halign", GTK_ALIGN_START,
                                    "focus-on-click", FALSE, NULL);

  tl_widget_add_class (button, "suggested-action");
  g_object_set_data (G_OBJECT (button), LINK_KEY, item->link);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (follow_button), self);
  return button;
}

static void
add (TlDetailsBlock *self, GtkWidget *widget)
{
  gtk_container_add (GTK_CONTAINER (self), widget);
  gtk_widget_show_all (widget);
}

/* Adds @n_items that are of one kind. */
static void
add_run (TlDetailsBlock *self, const TlDetailsItem *items, guint n_items, gboolean is_first)
{
  if (items->kind == TL_ITEM_ROW)
    {
      add (self, create_rows (self, items, n_items));
      return;
    }

  if (items->has_swatch)
    add (self, tl_stacked_bar_new (items, n_items));
  for (const TlDetailsItem *item = items; item < items + n_items; item++)
    if (item->kind == TL_ITEM_HEADING)
      {
        GtkWidget *heading = create_wrapping_label (item->key, "heading");

        gtk_widget_set_margin_top (heading, is_first ? 0 : HEADING_MARGIN);
        add (self, heading);
      }
    else
      add (self,
           item->kind == TL_ITEM_BUTTON ? create_button (self, item) : create_line (self, item));
}

static void
rebuild (TlDetailsBlock *self)
{
  const TlDetails *details = self->details;

  tl_container_clear (GTK_WIDGET (self));
  g_ptr_array_set_size (self->links, 0);
  gtk_widget_set_visible (GTK_WIDGET (self),
                          details != NULL && details->sentence->len + details->rows->len > 0);
  if (details == NULL)
    return;

  const TlDetailsItem *items = (const TlDetailsItem *) details->rows->data;
  guint n_items = MIN (details->rows->len, MAX_ROWS);

  if (details->sentence->len > 0)
    add (self, create_value (self, &(TlDetailsItem){ .words = details->sentence }));
  for (guint first = 0, end = 0; first < n_items; first = end)
    {
      while (end < n_items && items[end].kind == items[first].kind &&
             items[end].has_swatch == items[first].has_swatch)
        end++;
      add_run (self, &items[first], end - first, first == 0);
    }
  if (details->rows->len > MAX_ROWS)
    add (self, tl_label_new (_ ("Copy to get the rest"), "dim-label"));
}

static void
tl_details_block_finalize (GObject *object)
{
  TlDetailsBlock *self = TL_DETAILS_BLOCK (object);

  g_clear_pointer (&self->details, tl_details_free);
  g_ptr_array_unref (self->links);
  g_object_unref (self->document);
  G_OBJECT_CLASS (tl_details_block_parent_class)->finalize (object);
}

/* A box asks its children, and GTK remembers the answer from when it had none. */
static GtkSizeRequestMode
tl_details_block_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
tl_details_block_class_init (TlDetailsBlockClass *klass)
{
  GTK_WIDGET_CLASS (klass)->get_request_mode = tl_details_block_get_request_mode;
  G_OBJECT_CLASS (klass)->finalize = tl_details_block_finalize;
}

static void
tl_details_block_init (TlDetailsBlock *self)
{
  self->links = g_ptr_array_new ();
  tl_widget_add_class (GTK_WIDGET (self), "block");
}

TlDetailsBlock *
tl_details_block_add (GtkWidget *box, TlDocument *document)
{
  TlDetailsBlock *self =
      g_object_new (TL_TYPE_DETAILS_BLOCK, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                    ROW_SPACING, "no-show-all", TRUE, NULL);

  self->document = g_object_ref (document);
  tl_connect_swapped (tl_document_get_axis (document), "style-changed", rebuild, self);
  gtk_container_add (GTK_CONTAINER (box), GTK_WIDGET (self));
  return self;
}

void
tl_details_block_set (TlDetailsBlock *self, TlDetails *details)
{
  /* The widgets point into the old details until they are rebuilt. */
  g_autoptr (TlDetails) previous G_GNUC_UNUSED = self->details;

  self->details = details;
  rebuild (self);
}

void
tl_details_block_append_text (TlDetailsBlock *self, GString *text)
{
  if (self->details != NULL)
    tl_details_append_text (self->details, tl_document_get_axis (self->document), text);
}
