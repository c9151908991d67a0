/* Reads the system calls on futexes, as any tracer records them. */
#pragma once

#include "state/rules/binder.h"

/* What a call suggests about the word that it is made on. The kernel knows no locks, only words
 * that threads sleep on, so these come from how each library's locks use them. */
typedef enum
{
  TL_FUTEX_PI = 1 << 0,       /* A wait with priority inheritance. */
  TL_FUTEX_OWNED = 1 << 1,    /* A wait on an owner or a count of readers, and a bit for waiters. */
  TL_FUTEX_ALL_BITS = 1 << 2, /* A wait on -1: a write-locked rwlock, or musl's empty semaphore. */
  TL_FUTEX_CONTENDED = 1 << 3, /* A wait on 2: a contended mutex, or a counter that passes by. */
  TL_FUTEX_OTHER = 1 << 4,     /* Anything that no lock does. */
  TL_FUTEX_VECTOR = 1 << 5,    /* futex_waitv(), whose words and values no tracer records. */

  /* glibc has one operation for its rwlocks, timed mutexes, conditions and semaphores. */
  TL_FUTEX_GLIBC_2 = 1 << 6, /* A timed mutex, or a writer that waits for readers. */
  TL_FUTEX_GLIBC_3 = 1 << 7, /* A reader or a writer that waits for a writer. */
  TL_FUTEX_GLIBC_OTHER = 1 << 8,

  TL_FUTEX_WAKE_ONE = 1 << 9,
  TL_FUTEX_WAKE_MANY = 1 << 10,

  /* These three come from the order of one thread's calls. */
  TL_FUTEX_WOKEN = 1 << 11,     /* A wait that may be for a lock succeeded. */
  TL_FUTEX_HANDED_ON = 1 << 12, /* Then it woke the word itself, as it must to release a mutex. */
  TL_FUTEX_CAME_BACK = 1 << 13, /* Or it waited on that value again, which a counter has left. */

  TL_FUTEX_WAKES = TL_FUTEX_WAKE_ONE | TL_FUTEX_WAKE_MANY,
  TL_FUTEX_POSSIBLE_LOCK_WAITS = TL_FUTEX_PI | TL_FUTEX_OWNED | TL_FUTEX_ALL_BITS |
                                 TL_FUTEX_CONTENDED | TL_FUTEX_VECTOR | TL_FUTEX_GLIBC_2 |
                                 TL_FUTEX_GLIBC_3,
} TlFutexSigns;

typedef struct
{
  TlFutexSigns sign; /* One, or 0 for a call that tells nothing. */
  guint64 address;   /* 0 with TL_FUTEX_VECTOR. */
} TlFutexCall;

/* The variant of a rule for entries, and the fields that it lists. */
typedef enum
{
  TL_FUTEX_FORM_NONE,
  TL_FUTEX_FORM_FUTEX,    /* uaddr, op, val */
  TL_FUTEX_FORM_WAIT,     /* uaddr, val */
  TL_FUTEX_FORM_WAKE,     /* uaddr, mask, nr */
  TL_FUTEX_FORM_VECTOR,   /* None. */
  TL_FUTEX_FORM_NUMBERED, /* id, args: the class is of all system calls. */
} TlFutexForm;

/* Returns: TL_FUTEX_FORM_NONE unless the call has a futex call's name, or its number on some
 * architecture. Never TL_FUTEX_FORM_NUMBERED. */
TlFutexForm tl_futex_get_form (const TlBoundRule *bound, const TlEvent *event);

/* @name: what the kernel state calls the system call. */
TlFutexCall tl_futex_read (const TlBoundRule *bound, const TlEvent *event, TlFutexForm form,
                           const char *name, gboolean has_two_word_sizes);
