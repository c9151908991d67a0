/* An Xvfb that lives no longer than this process. */
#pragma once

/* Makes it this process's display. @screen is as Xvfb wants it: "1280x720x24". */
void tl_x_server_start (const char *screen);
