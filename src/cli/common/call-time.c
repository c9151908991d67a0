#include "cli/common/call-time.h"

#include "core/text/digits.h"

#define TIME_WIDTH 10

void
tl_string_append_call_time (GString *out, TlTime duration)
{
  static const struct
  {
    TlTime thousandth;
    const char *name;
  } units[] = {
    { 1, " us" },
    { TL_MICROSECOND, " ms" },
    { TL_MILLISECOND, "  s" },
    { 60 * TL_MILLISECOND, "  m" },
    { 3600 * TL_MILLISECOND, "  h" },
  };
  const int thousand = 1000;
  gsize unit = 0;

  if (duration <= 0)
    {
      tl_string_append_spaces (out, TIME_WIDTH);
      return;
    }

  while (unit + 1 < G_N_ELEMENTS (units) &&
         duration / units[unit].thousandth >= thousand * thousand)
    unit++;

  TlTime whole = duration / units[unit].thousandth / thousand;
  int part = duration / units[unit].thousandth % thousand;
  const char decimals[] = { '.', '0' + part / 100, '0' + part / 10 % 10, '0' + part % 10 };

  tl_string_append_spaces (out, (whole < 10) + (whole < 100));
  tl_string_append_int (out, whole);
  tl_string_append_len (out, decimals, sizeof decimals);
  tl_string_append (out, units[unit].name);
}
