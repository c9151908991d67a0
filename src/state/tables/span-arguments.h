/* The options that choose a user's spans, for every table that reads them. */
#pragma once

#include "state/analyses/spans/user-spans.h"
#include "state/tables/cursor.h"

/* Entries for an array of TlTableParameters. */
/* clang-format off */
#define TL_SPAN_PARAMETERS                                                                         \
  { "from", TL_PARAMETER_TEXT, "The event that begins a span", "EVENT" },                          \
  { "to", TL_PARAMETER_TEXT, "The event that ends it", "EVENT" },                                  \
  { "key", TL_PARAMETER_TEXT, "The field that is equal in both; without one, spans nest on their " \
    "thread", "FIELD" },                                                                           \
  { "label", TL_PARAMETER_TEXT, "The field that names each span", "FIELD" },                       \
  { "within", TL_PARAMETER_CHOICE, "Pair the events of one thread, process or host", "SCOPE",      \
    tl_span_within_words },                                                                        \
  { "definitions", TL_PARAMETER_TEXT, "Read span definitions from FILE instead of the saved ones", \
    "FILE" },                                                                                      \
  { "span", TL_PARAMETER_TEXT, "Only the spans of that kind, such as app:request", "KIND" }
/* clang-format on */

/* Whether any of those options is given. */
gboolean tl_span_arguments_are_given (TlTableCursor *cursor);

/* For a table's check(). */
gboolean tl_span_arguments_check (TlTableCursor *cursor, GError **error);

/* For a table's list(): the spans that the options define, or else those that are saved or found by
 * their names. It warns if there are none. Returns: (nullable) */
const TlSpanSource *tl_span_arguments_get_source (TlTableCursor *cursor, GError **error);

/* Warns of the begins and ends in the cursor's range that have no partner. */
gboolean tl_span_arguments_warn_of_unmatched (TlTableCursor *cursor, const TlSpanSource *source,
                                              GError **error);
