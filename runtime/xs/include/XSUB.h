/* What the code that xsubpp writes is made of: `perldoc perlxs`. */
#pragma once

#include "perl.h"

#define XSPROTO(name) void name(CV* cv PERL_UNUSED_DECL)
#define XS_INTERNAL(name) static XSPROTO(name)
#ifdef __cplusplus
#define XS_EXTERNAL(name) extern "C" XSPROTO(name)
#else
#define XS_EXTERNAL(name) XSPROTO(name)
#endif
#define XS(name) XS_EXTERNAL(name)

#define dAX const I32 ax = (I32)(MARK - PL_stack_base + 1)
#define dAXMARK     \
  I32 ax = POPMARK; \
  SV** mark = PL_stack_base + ax++
#define dITEMS I32 items PERL_UNUSED_DECL = (I32)(SP - MARK)
#define dXSARGS \
  dSP;          \
  dAXMARK;      \
  dITEMS
#define dXSTARG SV* const targ PERL_UNUSED_DECL = sv_newmortal()
#define XSANY CvXSUBANY(cv)
#define dXSI32 I32 ix PERL_UNUSED_DECL = XSANY.any_i32
#ifdef __cplusplus
#define XSINTERFACE_CVT(result, name) result (*name)(...)
#else
#define XSINTERFACE_CVT(result, name) result (*name)()
#endif
#define dXSFUNCTION(result) XSINTERFACE_CVT(result, XSFUNCTION)
#define XSINTERFACE_FUNC(result, cv, function) ((XSINTERFACE_CVT(result, ))(function))
#define XSINTERFACE_FUNC_SET(cv, function) (CvXSUBANY(cv).any_dxptr = (void (*)(void*))(function))

#define ST(index) PL_stack_base[ax + (index)]
#define XSprePUSH (sp = PL_stack_base + ax - 1)
#define XST_mIV(index, number) (ST(index) = sv_2mortal(newSViv(number)))
#define XST_mUV(index, number) (ST(index) = sv_2mortal(newSVuv(number)))
#define XST_mNV(index, number) (ST(index) = sv_2mortal(newSVnv(number)))
#define XST_mPV(index, text) (ST(index) = sv_2mortal(newSVpv(text, 0)))
#define XST_mPVN(index, bytes, size) (ST(index) = sv_2mortal(newSVpvn(bytes, size)))
#define XST_mYES(index) (ST(index) = &PL_sv_yes)
#define XST_mNO(index) (ST(index) = &PL_sv_no)
#define XST_mUNDEF(index) (ST(index) = &PL_sv_undef)

#define XSRETURN(count)                                 \
  STMT_START {                                          \
    const IV skein_count = (count);                     \
    PL_stack_sp = PL_stack_base + ax + skein_count - 1; \
    return;                                             \
  }                                                     \
  STMT_END
#define skein_return_one(store) XSRETURN(((void)(store), 1))
#define XSRETURN_EMPTY XSRETURN(0)
#define XSRETURN_IV(number) skein_return_one(XST_mIV(0, number))
#define XSRETURN_UV(number) skein_return_one(XST_mUV(0, number))
#define XSRETURN_NV(number) skein_return_one(XST_mNV(0, number))
#define XSRETURN_PV(text) skein_return_one(XST_mPV(0, text))
#define XSRETURN_PVN(bytes, size) skein_return_one(XST_mPVN(0, bytes, size))
#define XSRETURN_YES skein_return_one(XST_mYES(0))
#define XSRETURN_NO skein_return_one(XST_mNO(0))
#define XSRETURN_UNDEF skein_return_one(XST_mUNDEF(0))

#define PERL_ARGS_ASSERT_CROAK_XS_USAGE
#ifdef XS_VERSION
#define SKEIN_XS_VERSION XS_VERSION
#else
#define SKEIN_XS_VERSION NULL
#endif
/* The loader has checked the ABI. */
#define XS_APIVERSION_BOOTCHECK NOOP
#define XS_VERSION_BOOTCHECK skein_check_version(&ST(0), items, SKEIN_XS_VERSION)
#define XS_BOTHVERSION_BOOTCHECK XS_VERSION_BOOTCHECK
#define dXSBOOTARGSNOVERCHK dXSARGS
#define dXSBOOTARGSAPIVERCHK dXSARGS
#define dXSBOOTARGSXSAPIVERCHK \
  dXSARGS;                     \
  const int skein_checked PERL_UNUSED_DECL = (XS_VERSION_BOOTCHECK, 0)
#define Perl_xs_boot_epilog(ax) (XST_mYES(0), PL_stack_sp = &ST(0))
