/* An append-only store of byte blocks, kept in a file to save memory. Thread-safe. When the file
 * cannot be written, as on a full disk, blocks stay in memory. */
#pragma once

#include <glib.h>

typedef struct _TlBlockFile TlBlockFile;

/* Names a block, also in a later run. Never 0. */
typedef guint64 TlBlockRef;

#define TL_BLOCK_MAX_SIZE (60 * 1024 * 1024)

/* Takes over @fd, an empty file, or works in memory if it is -1. */
TlBlockFile *tl_block_file_new (int fd);
void tl_block_file_free (TlBlockFile *self);

TlBlockRef tl_block_file_append (TlBlockFile *self, gconstpointer bytes, gsize size);

/* For writing many small blocks: lock once, then build each block in place. */
#define TL_SMALL_BLOCK_MAX_SIZE 4096

void tl_block_file_lock (TlBlockFile *self);
void tl_block_file_unlock (TlBlockFile *self);

/* Returns: room for TL_SMALL_BLOCK_MAX_SIZE bytes. */
guint8 *tl_block_file_begin_small (TlBlockFile *self);
/* @end is past the block's last byte. */
TlBlockRef tl_block_file_end_small (TlBlockFile *self, const guint8 *end);

/* Returns: the block, at any alignment and followed by 8 readable bytes, for as long as the store
 * lasts. The caller remembers its size. */
const guint8 *tl_block_file_get (TlBlockFile *self, TlBlockRef ref);

/* Ends the file with @trailer and a checksum, so that it can be opened again. Later blocks stay in
 * memory. Returns: FALSE, with the reason in errno, if the file does not hold everything. */
gboolean tl_block_file_seal (TlBlockFile *self, const GByteArray *trailer);

/* Protects a sealed file's blocks against changes by other programs: see file-guard.h. */
void tl_block_file_guard (TlBlockFile *self);

/* Takes over @fd, a sealed file that is open for reading only, and guards it. Returns: NULL unless
 * it is whole and unchanged. */
TlBlockFile *tl_block_file_open (int fd, GBytes **trailer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlBlockFile, tl_block_file_free)
