/* What the reader can leave out of a file or change in it. Each kind gets one warning. */
#pragma once

#define TL_CHROME_MAX_EVENT_MIB 64
#define TL_CHROME_MAX_EVENT_SIZE (TL_CHROME_MAX_EVENT_MIB * 1024 * 1024)
#define TL_CHROME_MAX_NESTING 64

typedef enum
{
  /* The event is skipped. */
  TL_OMISSION_INVALID,
  TL_OMISSION_TOO_LARGE,
  TL_OMISSION_TOO_DEEP,
  TL_OMISSION_TOO_LATE,

  /* A part of it is lost. */
  TL_OMISSION_DURATION,
  TL_OMISSION_COUNTER,
  TL_OMISSION_STRAY_END,
  TL_OMISSION_MISSING_END,
  TL_N_OMISSIONS,
} TlChromeOmission;
