#include "views/outliers/outlier-link.h"

#include "state/analyses/outliers/sentences.h"
#include "state/analyses/timelines/names.h"
#include "views/kernel/links.h"
#include "views/why/path-rows.h"

#include <glib/gi18n.h>

/* A state with less of the slow case's time gets no line. */
#define NOTABLE_FRACTION 100

static TlTarget
get_place (const TlOutlier *self, TlThreadId thread, TlRange range)
{
  return self->latency.kind == TL_LATENCY_FUNCTION ? tl_target_calls (thread, range)
                                                   : tl_target_thread (thread, range);
}

static void
add_comparison (const TlOutlier *self, TlDetails *details)
{
  const TlPathProfile *slow = &self->cause.profile;
  TlTime whole = tl_range_length (self->latency.range);

  tl_details_add_section (details, _ ("Against the usual case"));
  for (TlPathCause state = TL_PATH_RUNNING; state <= TL_PATH_UNKNOWN; state++)
    {
      if (slow->time[state] <= whole / NOTABLE_FRACTION)
        continue;

      g_autofree char *time = tl_duration_format (slow->time[state]);
      g_autofree char *usual = tl_duration_format (self->usual_profile.time[state]);

      tl_details_add (details, _ (tl_path_style.states[state].name), _ ("%s, usually %s"), time,
                      self->usual_profile.time[state] > 0 ? usual : _ ("none"));
    }
}

TlDetails *
tl_outlier_describe (const TlOutlier *self, TlModel *model)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  const TlCause *cause = &self->cause;
  TlRange range = self->latency.range;
  g_autofree char *title =
      g_strdup_printf (_ ("Outlier: %s"), tl_string_table_get (catalog->strings, self->label));
  g_autofree char *sentence = tl_outlier_describe_alone (self, catalog);
  g_autofree char *usual = tl_duration_format (tl_range_length (self->usual_range));
  TlTarget usual_case = get_place (self, self->usual_thread, self->usual_range);
  TlDetails *details = tl_details_new (title);

  tl_details_say (details, sentence, NULL);
  if (self->key != NULL)
    tl_details_add (details, _ ("Key"), "%s", self->key);
  if (self->thread.id == TL_THREAD_NONE && self->thread.tid != TL_ID_NONE)
    tl_details_take (
        details, _ ("Thread"),
        tl_thread_name_format (self->thread.name ? self->thread.name : "", self->thread.tid));
  tl_details_add_thread (details, _ ("Thread"), catalog, self->thread.id, range);
  if (self->end_thread != self->thread.id)
    tl_details_add_thread (details, _ ("Ended by"), catalog, self->end_thread, range);
  if (cause->dependence != TL_DEPENDS_ON_ITSELF || cause->state == TL_PATH_WAIT_CPU)
    tl_details_add_thread (details, _ ("Culprit"), catalog, tl_cause_get_culprit (cause, catalog),
                           cause->longest);
  tl_details_add_cpu (details, _ ("Waited for"), catalog, cause->cpu, cause->longest);
  tl_details_add_range (details, range);
  tl_details_add_link (details, _ ("A usual one"), usual, &usual_case);

  details->range = range;
  if (self->end_thread != TL_THREAD_NONE)
    {
      add_comparison (self, details);
      details->subject = (TlSubject){ TL_ASPECT_PATH, self->end_thread, range, TL_CPU_ID_NONE };
    }
  return details;
}

void
tl_outlier_reveal (const TlOutlier *self, TlDocument *document)
{
  TlTarget target = get_place (self, self->thread.id, self->latency.range);

  tl_document_reveal (document, &target);
  tl_document_set_details (document, tl_outlier_describe (self, tl_document_get_model (document)));
}
