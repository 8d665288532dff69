/* Three libraries of Windows 10 that Wine 8 lacks, as far as Qt and Rust need them to load.
   They go into a Wine prefix, and never into a download. */

#define UNAVAILABLE(name) __declspec(dllexport) void *name(void) { return 0; }

#ifdef ICUUC /* text encodings other than Unicode's */
UNAVAILABLE(UCNV_FROM_U_CALLBACK_SUBSTITUTE)
UNAVAILABLE(UCNV_TO_U_CALLBACK_SUBSTITUTE)
UNAVAILABLE(ucnv_cbFromUWriteUChars)
UNAVAILABLE(ucnv_cbToUWriteUChars)
UNAVAILABLE(ucnv_close)
UNAVAILABLE(ucnv_countAvailable)
UNAVAILABLE(ucnv_fromUCountPending)
UNAVAILABLE(ucnv_fromUnicode)
UNAVAILABLE(ucnv_getAvailableName)
UNAVAILABLE(ucnv_getFromUCallBack)
UNAVAILABLE(ucnv_getMaxCharSize)
UNAVAILABLE(ucnv_getName)
UNAVAILABLE(ucnv_getStandardName)
UNAVAILABLE(ucnv_getToUCallBack)
UNAVAILABLE(ucnv_open)
UNAVAILABLE(ucnv_reset)
UNAVAILABLE(ucnv_setFromUCallBack)
UNAVAILABLE(ucnv_setToUCallBack)
UNAVAILABLE(ucnv_toUCountPending)
UNAVAILABLE(ucnv_toUnicode)
#endif

#ifdef MSCMS /* the screen's colour profile */
UNAVAILABLE(CloseColorProfile)
UNAVAILABLE(GetColorProfileFromHandle)
UNAVAILABLE(OpenColorProfileW)
UNAVAILABLE(WcsCreateIccProfile)
#endif

#ifdef BCRYPTPRIMITIVES /* random bytes */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL ProcessPrng(BYTE *bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
#endif
