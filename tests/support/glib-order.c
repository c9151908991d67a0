/* Tells ThreadSanitizer of the order that GLib makes between threads. GLib uses futexes and atomics
 * directly, which the sanitizer cannot see in a library that was built without it.
 *
 * It is preloaded, and passes each call on. The wrapped functions take and return only words, so
 * one signature serves for all. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

/* Weak, since the tests also start programs that have no sanitizer. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
__attribute__ ((weak)) void __tsan_acquire (void *address);
__attribute__ ((weak)) void __tsan_release (void *address);
/* NOLINTEND(bugprone-reserved-identifier) */

typedef void *(*Function) (void *a, void *b, void *c, void *d, void *e, void *f);

/* Stands for every main loop. */
static char main_loop;

static void
acquire (void *address)
{
  if (__tsan_acquire != NULL && address != NULL)
    __tsan_acquire (address);
}

static void
release (void *address)
{
  if (__tsan_release != NULL && address != NULL)
    __tsan_release (address);
}

#define WRAP(name, before, after)                                                                  \
  void *name (void *a, void *b, void *c, void *d, void *e, void *f);                               \
  void *name (void *a, void *b, void *c, void *d, void *e, void *f)                                \
  {                                                                                                \
    static Function _Atomic real;                                                                  \
                                                                                                   \
    if (real == NULL)                                                                              \
      real = (Function) dlsym (RTLD_NEXT, #name);                                                  \
    (before);                                                                                      \
    void *result = real (a, b, c, d, e, f);                                                        \
    (after);                                                                                       \
    return result;                                                                                 \
  }

#define NOTHING ((void) 0)
#define ACQUIRES(name) WRAP (name, NOTHING, acquire (a))
#define RELEASES(name) WRAP (name, release (a), NOTHING)
/* Whoever drops the last reference frees what the others used. */
#define DROPS_REFERENCE(name) WRAP (name, (release (a), acquire (a)), NOTHING)

ACQUIRES (g_mutex_lock)
WRAP (g_mutex_trylock, NOTHING, acquire ((int) (intptr_t) result ? a : NULL))
RELEASES (g_mutex_unlock)
WRAP (g_cond_wait, release (b), acquire (b))
WRAP (g_cond_wait_until, release (b), acquire (b))

RELEASES (g_async_queue_push)
ACQUIRES (g_async_queue_pop)
ACQUIRES (g_async_queue_try_pop)

ACQUIRES (g_once_init_enter)
RELEASES (g_once_init_leave)
ACQUIRES (g_object_get_qdata)
RELEASES (g_object_replace_qdata)

DROPS_REFERENCE (g_object_unref)
DROPS_REFERENCE (g_atomic_rc_box_release_full)

/* A task makes its main context the default one just before it calls back. */
WRAP (g_source_attach, release (&main_loop), NOTHING)
WRAP (g_main_context_push_thread_default, NOTHING, acquire (&main_loop))

/* A pool's function is replaced with one that waits for whoever pushed its item. */
typedef struct
{
  void (*func) (void *item, void *data);
  void *data;
  int is_serial; /* It has one thread, so each item follows the one before. */
} Pool;

static void
run_in_pool (void *item, void *data)
{
  Pool *pool = data;

  acquire (item);
  if (pool->is_serial)
    acquire (pool);
  pool->func (item, pool->data);
  release (pool);
}

static void
intercept_pool (void **func, void **data, int max_threads)
{
  Pool *pool = malloc (sizeof *pool);

  *pool = (Pool){ *func, *data, max_threads == 1 };
  *func = run_in_pool;
  *data = pool;
}

/* A GThreadPool begins as a Pool does, so its data is the one above. */
#define GET_POOL(thread_pool) (((Pool *) (thread_pool))->data)

WRAP (g_thread_pool_new, intercept_pool (&a, &b, (int) (intptr_t) c), NOTHING)
WRAP (g_thread_pool_push, release (b), NOTHING)
WRAP (g_thread_pool_free, f = GET_POOL (a), acquire (f))
