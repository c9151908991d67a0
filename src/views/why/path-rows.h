/* A critical path as rows of a timeline. */
#pragma once

#include "state/analyses/timelines/catalog.h"
#include "state/tables/why-table.h"
#include "views/timeline/painting/scene.h"
#include "views/timeline/rows/row-tree.h"

typedef struct _TlPathRows TlPathRows;

/* The key to a path's colours, by TlPathCause. */
extern const TlRowStyle tl_path_style;

/* That of its cause, or of a system call if it runs in one. */
const TlStateLook *tl_path_segment_get_look (const TlPathSegment *segment);

/* It blocks. Returns: NULL if it is cancelled. */
TlPathRows *tl_path_rows_new (TlModel *model, TlThreadId thread, TlRange range,
                              GCancellable *cancellable, GError **error);
void tl_path_rows_free (TlPathRows *self);

/* Its TlPathSegments. It has none if the thread's life lies outside the range. */
GArray *tl_path_rows_get_path (TlPathRows *self);
/* The thread that the path is of, as "name (TID)". */
char *tl_path_rows_dup_subject (TlPathRows *self);

/* The whole path, and beneath it a row for each thread, in the order that they enter it. */
void tl_path_rows_fill (TlPathRows *self, TlRowTree *tree);
void tl_path_rows_draw_handovers (TlPathRows *self, TlRowTree *tree, TlScene *scene,
                                  TlCanvas *canvas);
