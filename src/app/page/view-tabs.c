#include "app/page/view-tabs.h"

#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define STACKED_KEY "window.stacked"

typedef struct
{
  const TlViewInfo *info;
  GtkWidget *tab_page; /* Empty: the notebook is only a row of tabs. */
  GtkWidget *split;    /* A pane with this view above, and the next slot's split below. */
  TlView *view;        /* This and @caption are NULL until it is first shown. */
  GtkWidget *caption;
} Slot;

struct _TlViewTabs
{
  GtkBox parent_instance;

  TlDocument *document;
  const char *state_key;
  GtkWidget *notebook;
  Slot *slots;
  guint n_slots;
  Slot *current;
  guint start_source; /* The idle that makes the first view. */
  gboolean is_updating;
  gboolean needs_sharing_out;
};

G_DEFINE_FINAL_TYPE (TlViewTabs, tl_view_tabs, GTK_TYPE_BOX)

static void
tl_view_tabs_destroy (GtkWidget *widget)
{
  TlViewTabs *self = TL_VIEW_TABS (widget);

  g_clear_handle_id (&self->start_source, g_source_remove);

  /* Once a screen reader has seen the pages, GTK would ask the notebook about those that it no
   * longer has. Otherwise their accessibles are best not made, since GTK leaks them. */
  if (self->notebook != NULL && g_type_from_name ("GtkNotebookPageAccessible") != 0)
    gtk_accessible_set_widget (GTK_ACCESSIBLE (gtk_widget_get_accessible (self->notebook)), NULL);

  /* The notebook switches pages as it loses them. */
  self->is_updating = TRUE;
  GTK_WIDGET_CLASS (tl_view_tabs_parent_class)->destroy (widget);
  self->notebook = NULL;
}

static void
tl_view_tabs_finalize (GObject *object)
{
  g_free (TL_VIEW_TABS (object)->slots);
  G_OBJECT_CLASS (tl_view_tabs_parent_class)->finalize (object);
}

static gboolean
is_in_sight (TlViewTabs *self, const Slot *slot)
{
  return slot == self->current || (self->current->info->kind == TL_VIEW_TIMELINE &&
                                   tl_view_tabs_is_stacked (self, slot->info->id));
}

static guint
count_in_sight (TlViewTabs *self)
{
  guint count = 0;

  for (guint i = 0; i < self->n_slots && self->current != NULL; i++)
    count += is_in_sight (self, &self->slots[i]);
  return count;
}

static void
tl_view_tabs_size_allocate (GtkWidget *widget, GtkAllocation *allocation)
{
  TlViewTabs *self = TL_VIEW_TABS (widget);
  guint n_in_sight = count_in_sight (self);

  GTK_WIDGET_CLASS (tl_view_tabs_parent_class)->size_allocate (widget, allocation);
  if (!self->needs_sharing_out || n_in_sight < 2)
    return;

  int height = gtk_widget_get_allocated_height (self->slots[0].split) / n_in_sight;

  self->needs_sharing_out = FALSE;
  for (guint i = 0; i < self->n_slots; i++)
    if (is_in_sight (self, &self->slots[i]))
      gtk_paned_set_position (GTK_PANED (self->slots[i].split), height);
  GTK_WIDGET_CLASS (tl_view_tabs_parent_class)->size_allocate (widget, allocation);
}

static void
tl_view_tabs_class_init (TlViewTabsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_view_tabs_finalize;
  widget_class->destroy = tl_view_tabs_destroy;
  widget_class->size_allocate = tl_view_tabs_size_allocate;

  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("view-tabs"));
  gtk_widget_class_bind_template_child_internal (widget_class, TlViewTabs, notebook);
}

static void
tl_view_tabs_init (TlViewTabs *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static Slot *
find_slot (TlViewTabs *self, const char *id)
{
  for (guint i = 0; i < self->n_slots; i++)
    if (g_strcmp0 (self->slots[i].info->id, id) == 0)
      return &self->slots[i];
  return NULL;
}

static gboolean
has_data (TlViewTabs *self, const Slot *slot)
{
  return slot->info->has_data == NULL ||
         slot->info->has_data (tl_document_get_model (self->document));
}

/* The user's choice, or else the first view with something to show. Loading may yet give a timeline
 * its data, so other kinds of view are not chosen while loading, unless the trace is live. */
static Slot *
choose_current (TlViewTabs *self)
{
  Slot *chosen = find_slot (self, tl_document_get_state (self->document, self->state_key)[0]);
  TlTraceset *traceset = tl_model_get_traceset (tl_document_get_model (self->document));
  gboolean is_early = tl_document_is_loading (self->document) && !tl_traceset_is_live (traceset);

  for (guint i = 0; chosen == NULL && i < self->n_slots; i++)
    {
      Slot *slot = &self->slots[i];

      if (is_early && slot->info->kind != TL_VIEW_TIMELINE)
        break;
      if (has_data (self, slot))
        chosen = slot;
    }
  return chosen ? chosen : &self->slots[0];
}

static void
make_view (TlViewTabs *self, Slot *slot)
{
  slot->view = tl_view_new (slot->info, self->document);
  gtk_paned_pack1 (GTK_PANED (slot->split), GTK_WIDGET (slot->view), TRUE, FALSE);

  if (slot->info->kind == TL_VIEW_TIMELINE)
    {
      slot->caption = tl_label_new (_ (slot->info->title), "heading");
      tl_view_add_tool (slot->view, slot->caption, _ (slot->info->summary), GTK_PACK_END);
    }
}

static void
update_views (TlViewTabs *self)
{
  gboolean is_stack = count_in_sight (self) > 1;
  gboolean any_below = FALSE;

  for (guint i = self->n_slots; i-- > 0;)
    {
      Slot *slot = &self->slots[i];
      gboolean is_shown = is_in_sight (self, slot);

      if (is_shown && slot->view == NULL)
        {
          make_view (self, slot);
          self->needs_sharing_out = TRUE;
        }
      if (slot->view != NULL && gtk_widget_get_visible (GTK_WIDGET (slot->view)) != is_shown)
        {
          gtk_widget_set_visible (GTK_WIDGET (slot->view), is_shown);
          self->needs_sharing_out = TRUE;
        }
      if (slot->caption != NULL)
        gtk_widget_set_visible (slot->caption, is_stack);

      any_below |= is_shown;
      gtk_widget_set_visible (slot->split, any_below);
    }
}

static void
update (TlViewTabs *self)
{
  if (self->is_updating || self->start_source != 0 || self->n_slots == 0)
    return;

  GtkNotebook *notebook = GTK_NOTEBOOK (self->notebook);

  self->is_updating = TRUE;
  self->current = choose_current (self);
  gtk_widget_show (self->current->tab_page);
  gtk_notebook_set_current_page (notebook, self->current - self->slots);

  for (guint i = 0; i < self->n_slots; i++)
    {
      Slot *slot = &self->slots[i];

      gtk_widget_set_visible (slot->tab_page, slot == self->current || has_data (self, slot));
      /* After a click on a tab, its tooltip would cover the toolbar. */
      gtk_widget_set_has_tooltip (gtk_notebook_get_tab_label (notebook, slot->tab_page),
                                  slot != self->current);
    }
  update_views (self);
  self->is_updating = FALSE;
}

static void
start (gpointer data)
{
  TlViewTabs *self = data;

  g_clear_handle_id (&self->start_source, g_source_remove);
  update (self);
}

static void
choose (TlViewTabs *self, const Slot *slot)
{
  tl_document_set_state (self->document, self->state_key, (const char *[]){ slot->info->id, NULL });
  update (self);
}

static void
on_page_switched (GtkNotebook *notebook, GtkWidget *page, guint index, TlViewTabs *self)
{
  if (!self->is_updating)
    choose (self, &self->slots[index]);
}

static void
add_slot (TlViewTabs *self, const TlViewInfo *info)
{
  Slot *slot = &self->slots[self->n_slots++];
  GtkWidget *label = gtk_label_new (_ (info->title));

  slot->info = info;
  slot->tab_page = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  gtk_widget_set_tooltip_text (label, info->summary ? _ (info->summary) : NULL);
  gtk_notebook_append_page (GTK_NOTEBOOK (self->notebook), slot->tab_page, label);

  slot->split = gtk_paned_new (GTK_ORIENTATION_VERTICAL);
  if (slot == self->slots)
    gtk_box_pack_start (GTK_BOX (self), slot->split, TRUE, TRUE, 0);
  else
    gtk_paned_pack2 (GTK_PANED (slot[-1].split), slot->split, TRUE, FALSE);
}

void
tl_view_tabs_fill (TlViewTabs *self, TlDocument *document, guint kinds, const char *state_key)
{
  const TlViewInfo *const *views = tl_view_list ();
  guint n_views = 0;

  while (views[n_views] != NULL)
    n_views++;

  self->document = document;
  self->state_key = state_key;
  self->slots = g_new0 (Slot, n_views);
  for (guint i = 0; i < n_views; i++)
    if (kinds & 1 << views[i]->kind)
      add_slot (self, views[i]);

  g_signal_connect_after (self->notebook, "switch-page", G_CALLBACK (on_page_switched), self);
  tl_connect_swapped (document, "grown", update, self);

  /* The timelines are drawn first, and the other panes in the frame after. */
  if (kinds & 1 << TL_VIEW_TIMELINE)
    update (self);
  else
    self->start_source = g_idle_add_once (start, self);
}

TlView *
tl_view_tabs_show (TlViewTabs *self, const char *id)
{
  Slot *slot = find_slot (self, id);

  if (slot == NULL)
    return NULL;
  if (self->start_source != 0)
    start (self);
  if (!is_in_sight (self, slot))
    choose (self, slot);
  return slot->view;
}

TlView *
tl_view_tabs_get_current (TlViewTabs *self)
{
  return self->current ? self->current->view : NULL;
}

void
tl_view_tabs_step (TlViewTabs *self, int direction)
{
  if (self->current == NULL)
    return;

  guint index = self->current - self->slots;

  do
    index = (index + self->n_slots + direction) % self->n_slots;
  while (!gtk_widget_get_visible (self->slots[index].tab_page));
  choose (self, &self->slots[index]);
}

gboolean
tl_view_tabs_is_stacked (TlViewTabs *self, const char *id)
{
  return g_strv_contains (tl_document_get_state (self->document, STACKED_KEY), id);
}

void
tl_view_tabs_set_stacked (TlViewTabs *self, const char *id, gboolean is_stacked)
{
  g_autoptr (GPtrArray) ids = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (guint i = 0; i < self->n_slots; i++)
    {
      const char *other = self->slots[i].info->id;

      if (g_str_equal (other, id) ? is_stacked : tl_view_tabs_is_stacked (self, other))
        g_ptr_array_add (ids, (gpointer) other);
    }
  tl_document_set_state (self->document, STACKED_KEY, (const char *const *) ids->pdata);

  if (is_stacked)
    tl_view_tabs_show (self, id);
  update (self);
}
