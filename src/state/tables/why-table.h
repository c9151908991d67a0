/* The rows of tl_why_tree_table, for a view that keeps the path. */
#pragma once

#include "state/analyses/waits/critical-path.h"
#include "state/tables/definition.h"

/* By TlPathCause, marked with N_(). */
extern const char tl_path_cause_titles[TL_PATH_UNKNOWN + 1][32];

extern const TlTableDef tl_why_tree_table;

/* Adds up the TlPathSegments of @path by thread and by cause. Returns: (transfer full) */
GArray *tl_why_tree_table_list (TlModel *model, GArray *path);
