#include "core/digits.h"

#define MAX_DECIMAL_DIGITS 20
#define NANOSECOND_DIGITS 9

static const char digit_pairs[] = "00010203040506070809101112131415161718192021222324"
                                  "25262728293031323334353637383940414243444546474849"
                                  "50515253545556575859606162636465666768697071727374"
                                  "75767778798081828384858687888990919293949596979899";

static guint
count_digits (guint64 number)
{
  guint n_digits = 1;

  for (; number >= 10000; number /= 10000)
    n_digits += 4;
  return n_digits + (number >= 10) + (number >= 100) + (number >= 1000);
}

/* Writes exactly @n_digits, with leading zeros. Returns: the byte after them. */
static inline char *
put_digits (char *out, guint64 number, guint n_digits)
{
  char *digit = out + n_digits;

  for (; digit - out >= 2; number /= 100)
    {
      digit -= 2;
      memcpy (digit, &digit_pairs[number % 100 * 2], 2);
    }
  if (digit > out)
    *out = '0' + number;
  return out + n_digits;
}

static guint64
append_sign (GString *out, gint64 number)
{
  if (number >= 0)
    return number;

  g_string_append_c (out, '-');
  return -(guint64) number;
}

void
tl_string_append_spaces (GString *out, gsize n_spaces)
{
  char *spaces = tl_string_reserve (out, n_spaces);

  memset (spaces, ' ', n_spaces);
  tl_string_commit (out, spaces + n_spaces);
}

void
tl_string_append_uint (GString *out, guint64 number)
{
  char *digits = tl_string_reserve (out, MAX_DECIMAL_DIGITS);

  tl_string_commit (out, put_digits (digits, number, count_digits (number)));
}

void
tl_string_append_int (GString *out, gint64 number)
{
  tl_string_append_uint (out, append_sign (out, number));
}

void
tl_string_append_radix (GString *out, guint64 number, guint base)
{
  guint digit_bits = __builtin_ctz (base);
  guint n_bits = number ? 64 - __builtin_clzll (number) : 1;
  guint n_digits = (n_bits + digit_bits - 1) / digit_bits;

  tl_string_append (out, base == 16 ? "0x" : base == 2 ? "0b" : number ? "0" : "");

  char *digits = tl_string_reserve (out, n_digits);

  for (guint i = n_digits; i-- > 0; number >>= digit_bits)
    digits[i] = "0123456789abcdef"[number & (base - 1)];
  tl_string_commit (out, digits + n_digits);
}

void
tl_string_append_double (GString *out, double number)
{
  static const char *const formats[] = { "%.15g", "%.16g", "%.17g" };
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_ascii_strtod (g_ascii_formatd (text, sizeof text, formats[i], number), NULL) == number)
      break;
  tl_string_append (out, text);
}

void
tl_string_append_seconds (GString *out, TlTime time)
{
  guint64 magnitude = append_sign (out, time);

  tl_string_append_uint (out, magnitude / TL_SECOND);

  char *point = tl_string_reserve (out, 1 + NANOSECOND_DIGITS);

  *point = '.';
  tl_string_commit (out, put_digits (point + 1, magnitude % TL_SECOND, NANOSECOND_DIGITS));
}
