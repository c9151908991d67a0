/* Arrows for a CPU's switches between threads, and marks for a thread's moves between CPUs. */
#pragma once

#include "views/control-flow/thread-rows.h"
#include "views/timeline/painting/legend.h"

/* The legend's entries for what is drawn here. */
extern const TlLegendMark tl_switch_marks[];

/* A stay is an interval in which one thread runs on @cpu. Finds the nearest that begins after
 * @time, or before it if @direction is negative. Its payload's detail is the thread. */
gboolean tl_find_next_stay (const TlCatalog *catalog, TlCpuId cpu, TlTime time, int direction,
                            TlInterval *stay);

/* Draws an arrow for each switch between two bars in sight, skipping over idle; or none, if they
 * would be too many to tell apart. */
void tl_draw_switches (TlScene *scene, TlCanvas *canvas, TlThreadRows *rows);

/* Draws a mark above each thread in sight where it changes CPU, once its bars can be told apart. */
void tl_draw_migrations (TlScene *scene, TlCanvas *canvas, const TlCatalog *catalog);
