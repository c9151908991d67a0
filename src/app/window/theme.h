/* Applies our style sheet, and keeps the program light or dark as the user or the desktop says. */
#pragma once

#include <gio/gio.h>

void tl_theme_install (GSettings *settings);
