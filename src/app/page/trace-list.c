#include "app/page/trace-list.h"

#include "widgets/layout.h"
#include "widgets/widgets.h"

#define PAGE_KEY "tl-page"

static void
update_label (GtkWidget *label, TlTracePage *page)
{
  g_autofree char *title = tl_source_dup_title (tl_trace_page_get_source (page));
  g_autofree char *location = tl_source_dup_location (tl_trace_page_get_source (page));

  gtk_label_set_text (GTK_LABEL (label), title);
  gtk_widget_set_tooltip_text (label, location);
}

static void
add_row (GtkWidget *list, TlTracePage *page)
{
  GtkWidget *label, *close;
  GtkWidget *row = tl_layout_load (TL_LAYOUT ("trace-row"), "label", &label, "close", &close, NULL);

  gtk_container_add (GTK_CONTAINER (list), row);
  g_object_set_data (G_OBJECT (row), PAGE_KEY, page);
  tl_connect_swapped (close, "clicked", gtk_widget_destroy, page);
  tl_connect_swapped (page, "destroy", gtk_widget_destroy, row);
  tl_connect_swapped (page, "changed", update_label, label);
  update_label (label, page);
}

static void
select_current (GtkListBox *list, TlDeck *deck)
{
  g_autoptr (GList) rows = gtk_container_get_children (GTK_CONTAINER (list));

  for (GList *row = rows; row != NULL; row = row->next)
    if (g_object_get_data (row->data, PAGE_KEY) == tl_deck_get_current (deck))
      gtk_list_box_select_row (list, row->data);
}

static void
on_row_selected (TlDeck *deck, GObject *row)
{
  if (row != NULL)
    tl_deck_set_current (deck, g_object_get_data (row, PAGE_KEY));
}

static void
scroll_to_selection (GtkListBox *list)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (list);
  GtkAllocation area;

  if (row == NULL)
    return;

  gtk_widget_get_allocation (GTK_WIDGET (row), &area);
  gtk_adjustment_clamp_page (gtk_list_box_get_adjustment (list), area.y, area.y + area.height);
}

GtkWidget *
tl_trace_list_new (TlDeck *deck)
{
  GtkWidget *list;
  GtkWidget *box = tl_layout_load (TL_LAYOUT ("trace-list"), "list", &list, NULL);

  tl_connect_swapped (deck, "add", add_row, list);
  tl_connect_swapped (deck, "changed", select_current, list);
  tl_connect_swapped (list, "row-selected", on_row_selected, deck);
  g_signal_connect (list, "row-selected", G_CALLBACK (scroll_to_selection), NULL);
  g_signal_connect_after (list, "size-allocate", G_CALLBACK (scroll_to_selection), NULL);
  return box;
}
