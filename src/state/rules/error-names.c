#include "state/rules/error-names.h"

#define N_NUMBERINGS (TL_ERRORS_SPARC + 1)

/* The oldest errors, from 1 on. Their numbers are the same everywhere, but for EAGAIN on Alpha. */
static const char *const common_errors[] = {
  "EPERM",  "ENOENT",  "ESRCH",  "EINTR",  "EIO",    "ENXIO",   "E2BIG",  "ENOEXEC", "EBADF",
  "ECHILD", "EAGAIN",  "ENOMEM", "EACCES", "EFAULT", "ENOTBLK", "EBUSY",  "EEXIST",  "EXDEV",
  "ENODEV", "ENOTDIR", "EISDIR", "EINVAL", "ENFILE", "EMFILE",  "ENOTTY", "ETXTBSY", "EFBIG",
  "ENOSPC", "ESPIPE",  "EROFS",  "EMLINK", "EPIPE",  "EDOM",    "ERANGE",
};

/* The kernel's own errors. It means to turn them into others before a program sees them. */
#define FIRST_KERNEL_ERROR 512
static const char *const kernel_errors[] = {
  "ERESTARTSYS",  "ERESTARTNOINTR", "ERESTARTNOHAND", "ENOIOCTLCMD", "ERESTART_RESTARTBLOCK",
  "EPROBE_DEFER", "EOPENSTALE",     "ENOPARAM",       NULL,          "EBADHANDLE",
  "ENOTSYNC",     "EBADCOOKIE",     "ENOTSUPP",
};

/* From each architecture's asm/errno.h. */
static const struct
{
  const char *name;
  guint16 numbers[N_NUMBERINGS]; /* By TlErrorNumbering. */
} varying_errors[] = {
  { "EDEADLK", { 35, 11, 45, 45, 78 } },
  { "ENAMETOOLONG", { 36, 63, 78, 248, 63 } },
  { "ENOLCK", { 37, 77, 46, 46, 79 } },
  { "ENOSYS", { 38, 78, 89, 251, 90 } },
  { "ENOTEMPTY", { 39, 66, 93, 247, 66 } },
  { "ELOOP", { 40, 62, 90, 249, 62 } },
  { "ENOMSG", { 42, 80, 35, 35, 75 } },
  { "EIDRM", { 43, 81, 36, 36, 77 } },
  { "ECHRNG", { 44, 88, 37, 37, 94 } },
  { "EL2NSYNC", { 45, 89, 38, 38, 95 } },
  { "EL3HLT", { 46, 90, 39, 39, 96 } },
  { "EL3RST", { 47, 91, 40, 40, 97 } },
  { "ELNRNG", { 48, 93, 41, 41, 98 } },
  { "EUNATCH", { 49, 94, 42, 42, 99 } },
  { "ENOCSI", { 50, 95, 43, 43, 100 } },
  { "EL2HLT", { 51, 96, 44, 44, 101 } },
  { "EBADE", { 52, 97, 50, 160, 102 } },
  { "EBADR", { 53, 98, 51, 161, 103 } },
  { "EXFULL", { 54, 99, 52, 162, 104 } },
  { "ENOANO", { 55, 100, 53, 163, 105 } },
  { "EBADRQC", { 56, 101, 54, 164, 106 } },
  { "EBADSLT", { 57, 102, 55, 165, 107 } },
  { "EBFONT", { 59, 104, 59, 166, 109 } },
  { "ENOSTR", { 60, 87, 60, 54, 72 } },
  { "ENODATA", { 61, 86, 61, 51, 111 } },
  { "ETIME", { 62, 83, 62, 52, 73 } },
  { "ENOSR", { 63, 82, 63, 53, 74 } },
  { "ENONET", { 64, 105, 64, 50, 80 } },
  { "ENOPKG", { 65, 92, 65, 55, 113 } },
  { "EREMOTE", { 66, 71, 66, 71, 71 } },
  { "ENOLINK", { 67, 106, 67, 57, 82 } },
  { "EADV", { 68, 107, 68, 58, 83 } },
  { "ESRMNT", { 69, 108, 69, 59, 84 } },
  { "ECOMM", { 70, 109, 70, 60, 85 } },
  { "EPROTO", { 71, 85, 71, 61, 86 } },
  { "EMULTIHOP", { 72, 110, 74, 64, 87 } },
  { "EDOTDOT", { 73, 111, 73, 66, 88 } },
  { "EBADMSG", { 74, 84, 77, 67, 76 } },
  { "EOVERFLOW", { 75, 112, 79, 72, 92 } },
  { "ENOTUNIQ", { 76, 113, 80, 167, 115 } },
  { "EBADFD", { 77, 114, 81, 168, 93 } },
  { "EREMCHG", { 78, 115, 82, 169, 89 } },
  { "ELIBACC", { 79, 122, 83, 170, 114 } },
  { "ELIBBAD", { 80, 123, 84, 171, 112 } },
  { "ELIBSCN", { 81, 124, 85, 172, 124 } },
  { "ELIBMAX", { 82, 125, 86, 173, 123 } },
  { "ELIBEXEC", { 83, 126, 87, 174, 110 } },
  { "EILSEQ", { 84, 116, 88, 47, 122 } },
  { "ERESTART", { 85, 127, 91, 175, 116 } },
  { "ESTRPIPE", { 86, 128, 92, 176, 91 } },
  { "EUSERS", { 87, 68, 94, 68, 68 } },
  { "ENOTSOCK", { 88, 38, 95, 216, 38 } },
  { "EDESTADDRREQ", { 89, 39, 96, 217, 39 } },
  { "EMSGSIZE", { 90, 40, 97, 218, 40 } },
  { "EPROTOTYPE", { 91, 41, 98, 219, 41 } },
  { "ENOPROTOOPT", { 92, 42, 99, 220, 42 } },
  { "EPROTONOSUPPORT", { 93, 43, 120, 221, 43 } },
  { "ESOCKTNOSUPPORT", { 94, 44, 121, 222, 44 } },
  { "EOPNOTSUPP", { 95, 45, 122, 223, 45 } },
  { "EPFNOSUPPORT", { 96, 46, 123, 224, 46 } },
  { "EAFNOSUPPORT", { 97, 47, 124, 225, 47 } },
  { "EADDRINUSE", { 98, 48, 125, 226, 48 } },
  { "EADDRNOTAVAIL", { 99, 49, 126, 227, 49 } },
  { "ENETDOWN", { 100, 50, 127, 228, 50 } },
  { "ENETUNREACH", { 101, 51, 128, 229, 51 } },
  { "ENETRESET", { 102, 52, 129, 230, 52 } },
  { "ECONNABORTED", { 103, 53, 130, 231, 53 } },
  { "ECONNRESET", { 104, 54, 131, 232, 54 } },
  { "ENOBUFS", { 105, 55, 132, 233, 55 } },
  { "EISCONN", { 106, 56, 133, 234, 56 } },
  { "ENOTCONN", { 107, 57, 134, 235, 57 } },
  { "ESHUTDOWN", { 108, 58, 143, 236, 58 } },
  { "ETOOMANYREFS", { 109, 59, 144, 237, 59 } },
  { "ETIMEDOUT", { 110, 60, 145, 238, 60 } },
  { "ECONNREFUSED", { 111, 61, 146, 239, 61 } },
  { "EHOSTDOWN", { 112, 64, 147, 241, 64 } },
  { "EHOSTUNREACH", { 113, 65, 148, 242, 65 } },
  { "EALREADY", { 114, 37, 149, 244, 37 } },
  { "EINPROGRESS", { 115, 36, 150, 245, 36 } },
  { "ESTALE", { 116, 70, 151, 70, 70 } },
  { "EUCLEAN", { 117, 117, 135, 177, 117 } },
  { "ENOTNAM", { 118, 118, 137, 178, 118 } },
  { "ENAVAIL", { 119, 119, 138, 179, 119 } },
  { "EISNAM", { 120, 120, 139, 180, 120 } },
  { "EREMOTEIO", { 121, 121, 140, 181, 121 } },
  { "EDQUOT", { 122, 69, 1133, 69, 69 } },
  { "ENOMEDIUM", { 123, 129, 159, 182, 125 } },
  { "EMEDIUMTYPE", { 124, 130, 160, 183, 126 } },
  { "ECANCELED", { 125, 131, 158, 253, 127 } },
  { "ENOKEY", { 126, 132, 161, 184, 128 } },
  { "EKEYEXPIRED", { 127, 133, 162, 185, 129 } },
  { "EKEYREVOKED", { 128, 134, 163, 186, 130 } },
  { "EKEYREJECTED", { 129, 135, 164, 187, 131 } },
  { "EOWNERDEAD", { 130, 136, 165, 254, 132 } },
  { "ENOTRECOVERABLE", { 131, 137, 166, 255, 133 } },
  { "ERFKILL", { 132, 138, 167, 256, 134 } },
  { "EHWPOISON", { 133, 139, 168, 257, 135 } },
  { "EDEADLOCK", { 58, 0, 56, 0, 108 } },
  { "EAGAIN", { 11, 35, 11, 11, 11 } },
};

static const char *
get_generic_or_mips_name (guint number)
{
  const char *generic = tl_error_get_name (TL_ERRORS_GENERIC, number);
  const char *mips = tl_error_get_name (TL_ERRORS_MIPS, number);

  return mips == NULL || g_strcmp0 (generic, mips) == 0 ? generic : NULL;
}

const char *
tl_error_get_name (TlErrorNumbering numbering, guint number)
{
  g_return_val_if_fail (numbering <= TL_ERRORS_GENERIC_OR_MIPS && number > 0, NULL);

  if (numbering == TL_ERRORS_GENERIC_OR_MIPS)
    return get_generic_or_mips_name (number);

  /* An unknown machine is taken not to be an Alpha, which has no tracepoints for system calls. */
  if (numbering == TL_ERRORS_UNKNOWN && number > G_N_ELEMENTS (common_errors) &&
      number < FIRST_KERNEL_ERROR)
    return NULL;
  if (numbering == TL_ERRORS_UNKNOWN)
    numbering = TL_ERRORS_GENERIC;

  for (guint i = 0; i < G_N_ELEMENTS (varying_errors); i++)
    if (varying_errors[i].numbers[numbering] == number)
      return varying_errors[i].name;

  if (number - FIRST_KERNEL_ERROR < G_N_ELEMENTS (kernel_errors))
    return kernel_errors[number - FIRST_KERNEL_ERROR];
  return number <= G_N_ELEMENTS (common_errors) ? common_errors[number - 1] : NULL;
}
