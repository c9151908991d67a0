/* A timeline as a picture, as it is on the screen, with the key to its colours and a caption
 * beneath. */
#pragma once

#include "views/timeline/painting/legend.h"

typedef enum
{
  TL_PICTURE_PNG, /* At twice the size, to stay sharp in a document. */
  TL_PICTURE_SVG, /* With its text as text. */
} TlPictureFormat;

/* Draws one frame at once, writes it on a thread, and then reports the outcome to @document. */
void tl_export_picture (TlDocument *document, TlScene *scene, TlColourKey key, const char *caption,
                        TlPictureFormat format, const char *path);
