/* Ends a program that shares our terminal, and all that it has started.
 *
 * Such a program stays in our process group, so that Ctrl+C and Ctrl+Z reach both it and us. That
 * group cannot be killed, since it has us in it, and perhaps the script that runs us. */
#pragma once

#include <glib.h>

/* Call it before the program starts. Its orphans then become our children, and can be found. */
void tl_descendants_adopt (void);

/* Asks each of our descendants to stop, and kills those that are left after @grace_period. It
 * spares those in another session: our detached processes, and daemons. */
void tl_descendants_end (GTimeSpan grace_period);
