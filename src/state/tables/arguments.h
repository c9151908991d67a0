/* Checks of a user's arguments, which tables share with the other commands. */
#pragma once

#include "core/base/errors.h"
#include "state/analyses/timelines/catalog.h"

/* Sets a TL_ERROR_USAGE. Returns: FALSE. */
#define tl_usage_error(error, ...) tl_fail (error, TL_ERROR_USAGE, __VA_ARGS__)

/* @arguments are as for tl_table_cursor_new(). Returns: (nullable): the last value for @name. */
const char *tl_arguments_find (const char *const *arguments, const char *name);

/* Returns: the index of @value in @choices, which end with NULL; 0 if @value is NULL; or else -1,
 * with a usage error that names @option and lists them. */
int tl_choose (const char *option, const char *value, const char *const *choices, GError **error);

/* The same for each word of a list with commas. Returns: (nullable): the indexes, as ints. */
GArray *tl_choose_several (const char *option, const char *list, const char *const *choices,
                           GError **error);

/* Returns: (transfer full): the names of all hosts. @model need not be loaded. */
GStrv tl_model_list_hosts (TlModel *model);

/* Sets @host to the one called @name, or to TL_HOST_ANY if that is NULL. */
gboolean tl_model_find_host (TlModel *model, const char *name, guint *host, GError **error);

/* Returns: @threads, which are TlThreadInfos, in a list for a message. Each has the options that
 * single it out. */
char *tl_model_tell_threads_apart (TlModel *model, GPtrArray *threads);
