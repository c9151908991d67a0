/* Says which of a user's events begin and end a kind of span, and how they are paired. It names
 * events and fields, so it applies to any trace. */
#pragma once

#include "core/trace/event.h"

#define TL_SPAN_MAX_KEY_FIELDS 4
#define TL_SPAN_MAX_COMPARED_FIELDS 4

/* ROS 2 names the callbacks that begin with this event in events of their own. */
#define TL_ROS_CALLBACK_START "ros2:callback_start"

/* How far apart a begin and its end can be. */
typedef enum
{
  /* Without a key, the thread. With one, the process for two events of one user-space provider, and
   * otherwise the host. */
  TL_WITHIN_DEFAULT,
  TL_WITHIN_THREAD,
  TL_WITHIN_PROCESS,
  TL_WITHIN_HOST,
} TlSpanWithin;

/* By TlSpanWithin, up to a NULL. */
extern const char *const tl_span_within_words[];

typedef struct
{
  char *kind; /* Its name: "app:request". */
  char *from; /* The names of two events, which can be the same. */
  char *to;
  /* Nullable. Fields that are equal in both, with commas between: "id,port". "tid=next_tid" is a
   * field that the end calls otherwise. */
  char *key;
  char *label; /* Nullable. The field of the begin, or else of the end, that names each span. */
  TlSpanWithin within;
  /* Instead of all but the kind: the index of the plug-in that publishes them, plus 1. */
  guint plugin;
  /* Nullable. Other fields of both events, with commas between, that may identify a span. Where one
   * contradicts the nesting, no span is made. tl_span_add_checks() sets it, and it is not saved. */
  char *compared;
} TlSpanDefinition;

/* It copies the strings, and takes an empty one for NULL. A missing kind is named after the events.
 * Returns: NULL with a TL_ERROR_USAGE if @values make no definition. */
TlSpanDefinition *tl_span_definition_new (const TlSpanDefinition *values, GError **error);
void tl_span_definition_free (TlSpanDefinition *self);
GPtrArray *tl_span_definitions_new (void);

/* Returns: (transfer full): the key's fields in the begin or in the end; none without a key. */
GStrv tl_span_definition_dup_key_fields (const TlSpanDefinition *self, gboolean of_end);

/* Whether @klass is called @name, with or without the "subsystem:" of a kernel event. */
gboolean tl_span_event_is_named (const TlEventClass *klass, const char *name);

/* Returns: (nullable): the field, or else the context, called @name. As in filters, "fields." or
 * "context." can come before it. */
const TlField *tl_span_event_find_field (const TlEventClass *klass, const char *name);

/* Returns: (transfer full): the names that the end of @begin could have, such as "job_end" and
 * "job_stop" for "job_start"; none if it is not named like a begin. */
GStrv tl_span_event_list_ends (const char *begin);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlSpanDefinition, tl_span_definition_free)
