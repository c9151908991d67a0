#include "views/details/answer.h"

#include "views/base/query.h"
#include "views/details/block.h"
#include "views/details/sections.h"
#include "widgets/widgets.h"

/* Most sections are ready sooner, and the pane then changes once rather than in steps. */
#define PATIENCE_MS 120

struct _TlAnswer
{
  TlView *view;
  void (*on_shown) (TlView *view, const char *title);
  TlQuery *query;
  TlDetailsBlock *sentence;
  TlDetailsBlock **blocks; /* For each of tl_sections. */
  TlSubject subject;

  /* Until they are shown: */
  guint patience_source;
  TlDetails *asked;
  TlDetails **ready; /* For each of tl_sections; nullable. */
};

typedef struct
{
  TlAnswer *answer;
  TlSubject subject;
  guint index;
  TlDetails *details;
} Work;

static void
free_work (gpointer data)
{
  g_autofree Work *work = data;

  g_clear_pointer (&work->details, tl_details_free);
}

static gpointer
run_section (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  Work *work = g_memdup2 (request, sizeof *work);

  work->details =
      tl_section_run (tl_sections[work->index].fill, model, &work->subject, cancellable);
  return work;
}

/* Moves the rows of @details into new ones. */
static TlDetails *
split_off_rows (TlDetails *details)
{
  TlDetails *rows = tl_details_copy (details);

  g_array_set_size (rows->sentence, 0);
  g_array_set_size (details->rows, 0);
  return rows;
}

static void
show (TlAnswer *self)
{
  TlDetails *asked = g_steal_pointer (&self->asked);
  g_autofree char *title = asked ? g_steal_pointer (&asked->title) : NULL;

  g_clear_handle_id (&self->patience_source, g_source_remove);
  for (guint i = 0; i < tl_n_sections; i++)
    tl_details_block_set (self->blocks[i], tl_sections[i].fill == NULL && asked != NULL
                                               ? split_off_rows (asked)
                                               : g_steal_pointer (&self->ready[i]));
  tl_details_block_set (self->sentence, asked);
  self->on_shown (self->view, title);
}

static void
start_from (TlAnswer *self, guint index)
{
  while (index < tl_n_sections && !(tl_sections[index].aspect & self->subject.aspects))
    index++;

  Work work = { self, self->subject, index };

  if (index < tl_n_sections)
    tl_query_start (self->query, g_memdup2 (&work, sizeof work));
  else if (self->asked != NULL)
    show (self);
}

static void
take_section (TlView *view, gpointer result)
{
  g_autofree Work *work = result;
  TlAnswer *self = work->answer;

  if (self->asked != NULL)
    self->ready[work->index] = work->details;
  else
    tl_details_block_set (self->blocks[work->index], work->details);
  start_from (self, work->index + 1);
}

TlAnswer *
tl_answer_new (TlView *view, GtkWidget *box, void (*on_shown) (TlView *view, const char *title))
{
  static const TlQueryFuncs funcs = { run_section, take_section, free_work, free_work };
  TlDocument *document = tl_view_get_document (view);
  TlAnswer *self = g_new (TlAnswer, 1);

  *self = (TlAnswer){ view,
                      on_shown,
                      tl_query_new (view, &funcs),
                      tl_details_block_add (box, document),
                      g_new (TlDetailsBlock *, tl_n_sections),
                      .ready = g_new0 (TlDetails *, tl_n_sections) };
  for (guint i = 0; i < tl_n_sections; i++)
    self->blocks[i] = tl_details_block_add (box, document);

  /* The sentence and the first section, a wait's path, read on from the title. */
  tl_widget_add_class (GTK_WIDGET (self->sentence), "lead");
  tl_widget_add_class (GTK_WIDGET (self->blocks[0]), "lead");
  return self;
}

void
tl_answer_cancel (TlAnswer *self)
{
  tl_query_cancel (self->query);
  g_clear_handle_id (&self->patience_source, g_source_remove);
  g_clear_pointer (&self->asked, tl_details_free);
  for (guint i = 0; i < tl_n_sections; i++)
    g_clear_pointer (&self->ready[i], tl_details_free);
}

void
tl_answer_free (TlAnswer *self)
{
  tl_answer_cancel (self);
  g_free (self->blocks);
  g_free (self->ready);
  g_free (self);
}

void
tl_answer_ask (TlAnswer *self, TlDetails *details)
{
  /* Selections in quick succession share one wait, or the pane would never keep up. */
  guint patience_source = self->patience_source;

  self->patience_source = 0;
  tl_answer_cancel (self);
  self->patience_source = patience_source
                              ? patience_source
                              : g_timeout_add_once (PATIENCE_MS, (GSourceOnceFunc) show, self);
  self->asked = details;
  if (details == NULL)
    {
      show (self);
      return;
    }

  self->subject = details->subject;
  start_from (self, 0);
}

void
tl_answer_append_text (TlAnswer *self, GString *text)
{
  tl_details_block_append_text (self->sentence, text);
  for (guint i = 0; i < tl_n_sections; i++)
    tl_details_block_append_text (self->blocks[i], text);
}
