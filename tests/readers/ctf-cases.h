/* Tiny traces for the corners of both versions of CTF. They are tests, and seeds for fuzzing. */
#pragma once

#include <glib.h>

typedef struct
{
  const char *name;
  const char *metadata; /* For tl_test_ctf_expand(). */
  const char *stream;   /* For tl_test_parse_bytes(). */
  const char *expected; /* A line for each event: its time, name and fields. */
} TlCtfCase;

/* Each ends with a case that has no name. */
extern const TlCtfCase tl_ctf1_cases[];
extern const TlCtfCase tl_ctf2_cases[];
