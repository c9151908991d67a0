#include "views/details/cards.h"

#include "views/why/finding-link.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define N_FIRST_CARDS 3
#define FINDING_KEY "tl-finding"

struct _TlFindingCards
{
  GtkBox parent_instance;

  GtkWidget *count;
  GtkWidget *status;
  GtkWidget *list;
  GtkWidget *more;

  TlDocument *document;
  GArray *findings; /* Nullable. */
  gboolean shows_all;
};

G_DEFINE_FINAL_TYPE (TlFindingCards, tl_finding_cards, GTK_TYPE_BOX)

static void
mark_card (GtkWidget *card, gpointer current)
{
  GtkStyleContext *style = gtk_widget_get_style_context (card);

  if (card == current)
    gtk_style_context_add_class (style, "current");
  else
    gtk_style_context_remove_class (style, "current");
}

static void
unmark_cards (TlFindingCards *self)
{
  gtk_container_foreach (GTK_CONTAINER (self->list), mark_card, NULL);
}

static void
go_to_finding (TlFindingCards *self, GtkWidget *card)
{
  tl_finding_reveal (g_object_get_data (G_OBJECT (card), FINDING_KEY), self->document);
  gtk_container_foreach (GTK_CONTAINER (self->list), mark_card, card);
}

/* Keeps each number on one line with its unit. */
static char *
bind_units (const char *text)
{
  g_autoptr (GRegex) space = g_regex_new ("(?<=\\d) (?=\\S?s\\b)", 0, 0, NULL);

  return g_regex_replace_literal (space, text, -1, 0, "\u00a0", 0, NULL);
}

static GtkWidget *
create_card (TlFindingCards *self, TlFinding *finding)
{
  GtkLabel *title, *cost, *brief;
  GtkWidget *card = tl_layout_load (TL_LAYOUT ("finding-card"), "title", &title, "cost", &cost,
                                    "brief", &brief, NULL);
  const char *words = finding->brief ? finding->brief : finding->sentence;
  g_autofree char *bound = bind_units (words);
  g_autofree char *duration = tl_duration_format (finding->cost);
  g_autofree char *name =
      g_strdup_printf ("%s, %s: %s", tl_findings_get_title (finding->rule), duration, words);

  gtk_label_set_text (title, tl_findings_get_title (finding->rule));
  gtk_label_set_text (cost, duration);
  gtk_label_set_text (brief, bound);
  tl_widget_set_accessible_name (card, name);
  g_object_set_data (G_OBJECT (card), FINDING_KEY, finding);
  g_signal_connect_swapped (card, "clicked", G_CALLBACK (go_to_finding), self);
  return card;
}

/* Adds the cards from @first on. */
static void
add_cards (TlFindingCards *self, guint first)
{
  guint n_findings = self->findings->len;
  guint n_shown = self->shows_all ? n_findings : MIN (n_findings, N_FIRST_CARDS);
  g_autofree char *more = g_strdup_printf (_ ("%u more"), n_findings - n_shown);

  for (guint i = first; i < n_shown; i++)
    gtk_container_add (GTK_CONTAINER (self->list),
                       create_card (self, &g_array_index (self->findings, TlFinding, i)));
  gtk_button_set_label (GTK_BUTTON (self->more), more);
  gtk_widget_set_visible (self->more, n_shown < n_findings);
}

static void
show_more (TlFindingCards *self)
{
  gboolean had_focus = gtk_widget_is_focus (self->more);

  self->shows_all = TRUE;
  add_cards (self, N_FIRST_CARDS);

  g_autoptr (GList) cards = gtk_container_get_children (GTK_CONTAINER (self->list));

  if (had_focus)
    gtk_widget_grab_focus (g_list_nth_data (cards, N_FIRST_CARDS));
}

static void
show_full_view (TlFindingCards *self)
{
  TlTarget target = tl_target ("findings");

  tl_document_reveal (self->document, &target);
}

static void
tl_finding_cards_finalize (GObject *object)
{
  TlFindingCards *self = TL_FINDING_CARDS (object);

  g_clear_pointer (&self->findings, g_array_unref);
  g_object_unref (self->document);
  G_OBJECT_CLASS (tl_finding_cards_parent_class)->finalize (object);
}

static void
tl_finding_cards_class_init (TlFindingCardsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_finding_cards_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("finding-cards"));
  gtk_widget_class_bind_template_child (widget_class, TlFindingCards, count);
  gtk_widget_class_bind_template_child (widget_class, TlFindingCards, status);
  gtk_widget_class_bind_template_child (widget_class, TlFindingCards, list);
  gtk_widget_class_bind_template_child (widget_class, TlFindingCards, more);
  gtk_widget_class_bind_template_callback (widget_class, show_more);
  gtk_widget_class_bind_template_callback (widget_class, show_full_view);
}

static void
tl_finding_cards_init (TlFindingCards *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tl_finding_cards_new (TlDocument *document)
{
  TlFindingCards *self = g_object_new (TL_TYPE_FINDING_CARDS, NULL);

  self->document = g_object_ref (document);
  tl_connect_swapped (document, "details-changed", unmark_cards, self);
  return GTK_WIDGET (self);
}

void
tl_finding_cards_set (TlFindingCards *self, GArray *findings)
{
  g_autofree char *count = g_strdup_printf ("%u", findings->len);

  tl_container_clear (self->list);
  g_clear_pointer (&self->findings, g_array_unref);
  self->findings = findings;
  add_cards (self, 0);

  gtk_label_set_text (GTK_LABEL (self->count), count);
  gtk_widget_set_visible (self->count, findings->len > 0);
  gtk_label_set_text (GTK_LABEL (self->status), _ ("Nothing stands out in what was recorded."));
  gtk_widget_set_visible (self->status, findings->len == 0);
}

void
tl_finding_cards_append_text (TlFindingCards *self, GString *text)
{
  for (guint i = 0; self->findings != NULL && i < self->findings->len; i++)
    g_string_append_printf (text, "%s\n", g_array_index (self->findings, TlFinding, i).sentence);
}
