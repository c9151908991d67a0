/* The names of the kernel's constants on the traced machine, which need not be this machine's.
 *
 * Each function returns a new string, or NULL if it can name nothing. A constant whose value
 * depends on the architecture has a name only if that is known; other bits stay in hexadecimal. */
#pragma once

#include "state/rules/architecture.h"

typedef char *(*TlConstantNameFunc) (TlFamily family, guint32 value);

char *tl_name_signal (TlFamily family, guint32 number);
char *tl_name_open_flags (TlFamily family, guint32 flags);
/* As for pipe2(): open flags without an access mode. */
char *tl_name_descriptor_flags (TlFamily family, guint32 flags);
char *tl_name_directory_descriptor (TlFamily family, guint32 descriptor);
char *tl_name_file_mode (TlFamily family, guint32 mode);
char *tl_name_access_mode (TlFamily family, guint32 mode);
char *tl_name_seek_origin (TlFamily family, guint32 whence);
char *tl_name_protection (TlFamily family, guint32 protection);
char *tl_name_mapping_flags (TlFamily family, guint32 flags);
char *tl_name_clone_flags (TlFamily family, guint32 flags);
char *tl_name_futex_operation (TlFamily family, guint32 operation);
char *tl_name_clock (TlFamily family, guint32 clock);
char *tl_name_address_family (TlFamily family, guint32 number);
/* The rwbs field of block events, in LTTng's bits. */
char *tl_name_block_flags (TlFamily family, guint32 flags);
/* "254:0", for the kernel's own dev_t. */
char *tl_name_device (TlFamily family, guint32 device);
