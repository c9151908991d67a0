/* A window's commands for carrying work from one trace to another: Share…, and applying the pins
 * and folds of an earlier recording. It offers those when a new one of the same program opens. */
#pragma once

#include "app/window/window.h"

/* Adds the actions "win.share" and "win.choose-rows". */
void tl_sharing_attach (TlWindow *window);
