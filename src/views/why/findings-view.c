/* Findings: what deserves a look, each leading to its place. */
#include "state/analyses/findings/findings.h"
#include "views/base/query.h"
#include "views/why/finding-link.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define SPACING 12

#define TL_TYPE_FINDINGS_VIEW (tl_findings_view_get_type ())
G_DECLARE_FINAL_TYPE (TlFindingsView, tl_findings_view, TL, FINDINGS_VIEW, TlView)

struct _TlFindingsView
{
  TlView parent_instance;

  GtkWidget *list;
  GtkWidget *unchecked; /* The rules that could not run. */
  TlQuery *query;
  GArray *findings;
  GArray *rules; /* TlRuleStatus */
};

G_DEFINE_FINAL_TYPE (TlFindingsView, tl_findings_view, TL_TYPE_VIEW)

static void
go_to_finding (TlFindingsView *self, GtkListBoxRow *row)
{
  TlDocument *document = tl_view_get_document (TL_VIEW (self));
  TlTarget path = tl_target ("critical-path");

  tl_finding_reveal (&g_array_index (self->findings, TlFinding, gtk_list_box_row_get_index (row)),
                     document);
  if (tl_document_get_thread (document) != TL_THREAD_NONE)
    tl_document_reveal (document, &path);
}

static GtkWidget *
create_line (const char *rule, const char *text)
{
  GtkLabel *title, *sentence;
  GtkWidget *box =
      tl_layout_load (TL_LAYOUT ("finding"), "title", &title, "sentence", &sentence, NULL);

  gtk_label_set_text (title, tl_findings_get_title (rule));
  gtk_label_set_text (sentence, text);
  return box;
}

static GtkWidget *
create_row (const TlFinding *finding)
{
  GtkWidget *row = gtk_list_box_row_new ();
  GtkWidget *box = create_line (finding->rule, finding->sentence);

  g_object_set (box, "margin-top", SPACING * 2 / 3, "margin-bottom", SPACING * 2 / 3, NULL);
  gtk_container_add (GTK_CONTAINER (box),
                     gtk_image_new_from_icon_name ("go-next-symbolic", GTK_ICON_SIZE_BUTTON));
  gtk_container_add (GTK_CONTAINER (row), box);
  tl_widget_set_accessible_name (row, finding->sentence);
  gtk_widget_show_all (row);
  return row;
}

static void
separate_rows (GtkListBoxRow *row, GtkListBoxRow *before, gpointer data)
{
  gtk_list_box_row_set_header (row, before ? gtk_separator_new (GTK_ORIENTATION_HORIZONTAL) : NULL);
}

static gpointer
find (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  return tl_findings_find (model, TL_RANGE_ALL, cancellable, error);
}

static GtkWidget *
create_caption (gboolean has_findings)
{
  const char *text =
      has_findings ? _ ("These rules could not run:")
                   : _ ("Nothing was found, but that is no all-clear. These rules could not run:");

  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "margin",
                       SPACING, "margin-bottom", SPACING / 2, NULL);
}

/* Returns: how many rules could not run. */
static guint
show_unchecked_rules (TlFindingsView *self)
{
  guint count = 0;

  tl_container_clear (self->unchecked);
  for (guint i = 0; i < self->rules->len; i++)
    {
      const TlRuleStatus *status = &g_array_index (self->rules, TlRuleStatus, i);

      if (status->obstacle == NULL)
        continue;

      GtkWidget *line = create_line (status->rule, status->obstacle);

      if (count++ == 0)
        gtk_container_add (GTK_CONTAINER (self->unchecked),
                           create_caption (self->findings->len > 0));
      if (self->findings->len > 0)
        tl_widget_add_class (line, "dim-label");
      gtk_container_add (GTK_CONTAINER (self->unchecked), line);
    }
  gtk_widget_show_all (self->unchecked);
  return count;
}

static void
show_findings (TlView *view, gpointer findings)
{
  TlFindingsView *self = TL_FINDINGS_VIEW (view);

  tl_container_clear (self->list);
  g_clear_pointer (&self->findings, g_array_unref);
  g_clear_pointer (&self->rules, g_array_unref);
  self->findings = findings;
  self->rules =
      tl_findings_list_rules (tl_document_get_model (tl_view_get_document (view)), TL_RANGE_ALL);

  for (guint i = 0; i < self->findings->len; i++)
    gtk_container_add (GTK_CONTAINER (self->list),
                       create_row (&g_array_index (self->findings, TlFinding, i)));

  if (show_unchecked_rules (self) + self->findings->len > 0)
    tl_view_show_content (view);
  else
    tl_view_show_empty (
        view, _ ("Nothing stands out"),
        _ ("This trace shows no lock convoy, late thread, unusually slow call or span, "
           "long handler, saturated CPU or lost event."),
        NULL);
}

static void
tl_findings_view_refresh (TlView *view, TlChanges changes)
{
  TlFindingsView *self = TL_FINDINGS_VIEW (view);

  if (changes & TL_CHANGE_MODEL && !tl_query_postpone (self->query))
    tl_query_start (self->query, NULL);
}

static void
tl_findings_view_constructed (GObject *object)
{
  static const TlQueryFuncs funcs = { find, show_findings, NULL, (GDestroyNotify) g_array_unref };
  TlFindingsView *self = TL_FINDINGS_VIEW (object);
  GtkWidget *scroller = tl_layout_load (TL_LAYOUT ("findings"), "list", &self->list, "unchecked",
                                        &self->unchecked, NULL);

  G_OBJECT_CLASS (tl_findings_view_parent_class)->constructed (object);
  self->query = tl_query_new (TL_VIEW (self), &funcs);
  gtk_list_box_set_header_func (GTK_LIST_BOX (self->list), separate_rows, NULL, NULL);
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (go_to_finding), self);
  gtk_container_set_focus_vadjustment (
      GTK_CONTAINER (self->list),
      gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (scroller)));
  tl_view_set_content (TL_VIEW (self), scroller);
}

static void
tl_findings_view_finalize (GObject *object)
{
  g_clear_pointer (&TL_FINDINGS_VIEW (object)->findings, g_array_unref);
  g_clear_pointer (&TL_FINDINGS_VIEW (object)->rules, g_array_unref);
  G_OBJECT_CLASS (tl_findings_view_parent_class)->finalize (object);
}

static void
tl_findings_view_class_init (TlFindingsViewClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = tl_findings_view_constructed;
  G_OBJECT_CLASS (klass)->finalize = tl_findings_view_finalize;
  TL_VIEW_CLASS (klass)->refresh = tl_findings_view_refresh;
}

static void
tl_findings_view_init (TlFindingsView *self)
{
}

static void
copy_findings (TlView *view)
{
  GArray *findings = TL_FINDINGS_VIEW (view)->findings;
  GArray *rules = TL_FINDINGS_VIEW (view)->rules;
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; findings != NULL && i < findings->len; i++)
    g_string_append_printf (text, "%s\n", g_array_index (findings, TlFinding, i).sentence);
  for (guint i = 0; rules != NULL && i < rules->len; i++)
    {
      const TlRuleStatus *status = &g_array_index (rules, TlRuleStatus, i);

      if (status->obstacle != NULL)
        g_string_append_printf (text, _ ("%s: could not run. %s\n"),
                                tl_findings_get_title (status->rule), status->obstacle);
    }
  tl_widget_copy_text (GTK_WIDGET (view), text->str);
}

static const TlCommand commands[] = {
  { "copy", "edit-copy-symbolic", N_ ("Copy Findings"), NULL, "<Control>c", copy_findings },
  { NULL },
};

const TlViewInfo tl_findings_view_info = {
  .id = "findings",
  .title = N_ ("Findings"),
  .summary = N_ ("What deserves a look, and why"),
  .kind = TL_VIEW_ANALYSIS,
  .get_type = tl_findings_view_get_type,
  .commands = { commands },
};
