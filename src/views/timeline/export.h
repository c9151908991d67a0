/* A timeline as a picture, just as it is on the screen. */
#pragma once

#include "views/timeline/scene.h"

typedef enum
{
  TL_PICTURE_PNG, /* At twice the size, to stay sharp in a document. */
  TL_PICTURE_SVG, /* With its text as text. */
} TlPictureFormat;

GBytes *tl_export_picture (TlScene *scene, TlPictureFormat format);
