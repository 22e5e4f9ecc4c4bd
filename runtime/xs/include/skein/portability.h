/* Names for the compiler's features, the sizes of numbers, versions, and the context that is never passed. */
#pragma once

#define STATIC static
#define PERL_STATIC_INLINE static __inline__
#define PERL_STATIC_FORCE_INLINE static __inline__ __attribute__((always_inline))
#define PERL_STATIC_NO_RET static
#define PERL_CALLCONV EXTERN_C
#define STMT_START do
#define STMT_END while (0)
#define NOOP ((void)0)
#define dNOOP struct skein_unused
#define PERL_USE_GCC_BRACE_GROUPS
#define PERL_UNUSED_DECL __attribute__((unused))
#define PERL_UNUSED_ARG(name) ((void)sizeof(name))
#define PERL_UNUSED_VAR(name) ((void)sizeof(name))
#define PERL_UNUSED_CONTEXT
#define PERL_UNUSED_RESULT(call) ((void)!(call))
#define PERL_DEB(code)
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ASSUME(condition) NOOP
#define NOT_REACHED __builtin_unreachable()
#define NORETURN_FUNCTION_END __builtin_unreachable()
#define __ASSERT_(condition)
#define STATIC_ASSERT_DECL(condition) extern char skein_assertion[(condition) ? 1 : -1]
#define STATIC_ASSERT_STMT(condition) ((void)sizeof(char[(condition) ? 1 : -1]))
#define __attribute__unused__ __attribute__((unused))
#define __attribute__noreturn__ __attribute__((noreturn))
#define __attribute__pure__ __attribute__((pure))
#define __attribute__malloc__ __attribute__((malloc))
#define __attribute__deprecated__ __attribute__((deprecated))
#define __attribute__warn_unused_result__ __attribute__((warn_unused_result))
#define __attribute__nonnull__(position) __attribute__((nonnull(position)))
#define __attribute__format__(style, format_at, arguments_at)
#define GCC_DIAG_PRAGMA(text) _Pragma(#text)
#define GCC_DIAG_IGNORE(warning) _Pragma("GCC diagnostic push") GCC_DIAG_PRAGMA(GCC diagnostic ignored #warning)
#define GCC_DIAG_RESTORE _Pragma("GCC diagnostic pop")
#define GCC_DIAG_IGNORE_STMT(warning) GCC_DIAG_IGNORE(warning) NOOP
#define GCC_DIAG_RESTORE_STMT GCC_DIAG_RESTORE NOOP
#define GCC_DIAG_IGNORE_DECL(warning) GCC_DIAG_IGNORE(warning) dNOOP
#define GCC_DIAG_RESTORE_DECL GCC_DIAG_RESTORE dNOOP
#define CLANG_DIAG_IGNORE(warning)
#define CLANG_DIAG_RESTORE
#define CLANG_DIAG_IGNORE_STMT(warning) NOOP
#define CLANG_DIAG_RESTORE_STMT NOOP
#define _(parameters) parameters
#define CAT2(left, right) left##right
#define StGiFy(text) #text
#define STRINGIFY(text) StGiFy(text)
#define STR_WITH_LEN(literal) ("" literal ""), (sizeof(literal) - 1)
#define C_ARRAY_LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define C_ARRAY_END(array) ((array) + C_ARRAY_LENGTH(array))
#define STRUCT_OFFSET(type, member) offsetof(type, member)
#define CALL_FPTR(function) (*(function))
#define cBOOL(value) (!!(value))
#define HAS_BOOL 1
#undef TRUE
#undef FALSE
#define TRUE (1)
#define FALSE (0)
#define VOL volatile

#ifdef __cplusplus
#define EXTERN_C extern "C"
#define START_EXTERN_C extern "C" {
#define END_EXTERN_C }
#else
#define EXTERN_C extern
#define START_EXTERN_C
#define END_EXTERN_C
#endif

/* Perl's own tracing, which only a debugging perl has. */
#define DEBUG_f(code)
#define DEBUG_l(code)
#define DEBUG_m(code)
#define DEBUG_o(code)
#define DEBUG_s(code)
#define DEBUG_t(code)
#define DEBUG_u(code)
#define DEBUG_v(code)
#define DEBUG_D(code)
#define DEBUG_X(code)

typedef struct interpreter PerlInterpreter;
#define pTHX void
#define pTHX_
#define aTHX
#define aTHX_
#define pTHXx void
#define pTHXx_
#define aTHXx
#define aTHXx_
#define pTHXo void
#define pTHXo_
#define aTHXo
#define aTHXo_
#define aTHXR
#define aTHXR_
#define pTHX_1 1
#define pTHX_2 2
#define pTHX_3 3
#define dTHX dNOOP
#define dTHXR dNOOP
#define dTHXs dNOOP
#define dTHXa(context) dNOOP
#define dTHXoa(context) dNOOP
#define aTHXa(context) NOOP
#define dTHR dNOOP
#define dVAR dNOOP
#define PL_curinterp ((PerlInterpreter*)skein_link.frame)
#define PERL_GET_INTERP PL_curinterp
#define PERL_GET_CONTEXT ((void*)PL_curinterp)
#define PERL_GET_THX NULL
#define PERL_SET_THX(context) NOOP
#define CPERLscope(name) name
#define CPERLarg void
#define CPERLarg_

/* In a comparison, a subversion of '*' stands for any. */
#define SKEIN_VERSION_NUMBER(revision, version, subversion) ((revision) * 1000000 + (version) * 1000 + (subversion))
#define SKEIN_LEAST(r, v, s) SKEIN_VERSION_NUMBER(r, v, (s) == '*' ? 0 : (s))
#define SKEIN_MOST(r, v, s) SKEIN_VERSION_NUMBER(r, v, (s) == '*' ? 999 : (s))
#define SKEIN_THIS_VERSION SKEIN_VERSION_NUMBER(PERL_REVISION, PERL_VERSION, PERL_SUBVERSION)
#define PERL_VERSION_GE(r, v, s) (SKEIN_THIS_VERSION >= SKEIN_LEAST(r, v, s))
#define PERL_VERSION_LE(r, v, s) (SKEIN_THIS_VERSION <= SKEIN_MOST(r, v, s))
#define PERL_VERSION_LT(r, v, s) (!PERL_VERSION_GE(r, v, s))
#define PERL_VERSION_GT(r, v, s) (!PERL_VERSION_LE(r, v, s))
#define PERL_VERSION_EQ(r, v, s) (PERL_VERSION_GE(r, v, s) && PERL_VERSION_LE(r, v, s))
#define PERL_VERSION_NE(r, v, s) (!PERL_VERSION_EQ(r, v, s))

#define IVTYPE long
#define UVTYPE unsigned long
#define NVTYPE double
#define I8TYPE signed char
#define U8TYPE unsigned char
#define I16TYPE short
#define U16TYPE unsigned short
#define I32TYPE int
#define U32TYPE unsigned int
#define I64TYPE long
#define U64TYPE unsigned long
#define WIDEST_UTYPE U64
#define IVSIZE 8
#define UVSIZE 8
#define NVSIZE 8
#define I8SIZE 1
#define U8SIZE 1
#define I16SIZE 2
#define U16SIZE 2
#define I32SIZE 4
#define U32SIZE 4
#define I64SIZE 8
#define U64SIZE 8
#define IV_IS_QUAD
#define UV_IS_QUAD
#define IV_MAX LONG_MAX
#define IV_MIN LONG_MIN
#define UV_MAX ULONG_MAX
#define UV_MIN ((UV)0)
#define IV_DIG 19
#define UV_DIG 20
#define I8_MAX INT8_MAX
#define I8_MIN INT8_MIN
#define U8_MAX UINT8_MAX
#define I16_MAX INT16_MAX
#define I16_MIN INT16_MIN
#define U16_MAX UINT16_MAX
#define I32_MAX INT32_MAX
#define I32_MIN INT32_MIN
#define U32_MAX UINT32_MAX
#define U32_MIN ((U32)0)
#define Size_t_MAX SIZE_MAX
#define SSize_t_MAX SSIZE_MAX
#define MEM_SIZE_MAX SIZE_MAX
#define PERL_UCHAR_MAX UCHAR_MAX
#define PERL_SHORT_MAX SHRT_MAX
#define PERL_SHORT_MIN SHRT_MIN
#define PERL_USHORT_MAX USHRT_MAX
#define PERL_INT_MAX INT_MAX
#define PERL_INT_MIN INT_MIN
#define PERL_UINT_MAX UINT_MAX
#define PERL_LONG_MAX LONG_MAX
#define PERL_LONG_MIN LONG_MIN
#define PERL_ULONG_MAX ULONG_MAX
#define PERL_QUAD_MAX LONG_MAX
#define PERL_QUAD_MIN LONG_MIN
#define PERL_UQUAD_MAX ULONG_MAX
#define NV_MAX DBL_MAX
#define NV_MIN DBL_MIN
#define NV_DIG DBL_DIG
#define NV_EPSILON DBL_EPSILON
#define NV_MANT_DIG DBL_MANT_DIG
#define NV_MAX_EXP DBL_MAX_EXP
#define NV_MIN_EXP DBL_MIN_EXP
#define NV_MAX_10_EXP DBL_MAX_10_EXP
#define NV_MIN_10_EXP DBL_MIN_10_EXP
#define NV_INF ((NV)INFINITY)
#define NV_NAN ((NV)NAN)
#define NVMANTBITS 52
#define NV_PRESERVES_UV_BITS 53
#define BIT_DIGITS(bits) ((bits) * 146 / 485 + 1)
#define TYPE_DIGITS(type) BIT_DIGITS(sizeof(type) * 8)
#define TYPE_CHARS(type) (TYPE_DIGITS(type) + 2)

#define IVdf "ld"
#define UVuf "lu"
#define UVof "lo"
#define UVxf "lx"
#define UVXf "lX"
#define NVef "e"
#define NVff "f"
#define NVgf "g"

#define INT2PTR(type, number) ((type)(uintptr_t)(number))
#define NUM2PTR(type, number) ((type)(uintptr_t)(number))
#define DPTR2FPTR(type, pointer) ((type)(uintptr_t)(pointer))
#define FPTR2DPTR(type, pointer) ((type)(uintptr_t)(pointer))
#define PTRV UV
#define PTR2IV(pointer) INT2PTR(IV, pointer)
#define PTR2UV(pointer) INT2PTR(UV, pointer)
#define PTR2NV(pointer) INT2PTR(NV, pointer)
#define PTR2nat(pointer) PTR2UV(pointer)
#define PTR2ul(pointer) PTR2UV(pointer)

#define Size_t size_t
#define SSize_t ssize_t
#define MEM_SIZE size_t
#define Off_t off_t
#define Fpos_t fpos_t
#define Time_t time_t
#define Pid_t pid_t
#define Uid_t uid_t
#define Gid_t gid_t
#define Groups_t gid_t
#define Mode_t mode_t
#define Stat_t struct stat
#define Direntry_t struct dirent
#define Sock_size_t socklen_t
#define Select_fd_set_t fd_set*
#define Signal_t void
#define Malloc_t void*
#define Free_t void
#define Mmap_t void*
#define Quad_t long
#define Uquad_t unsigned long
#define Rand_seed_t U32
#define Sigjmp_buf sigjmp_buf
#define Sigsetjmp sigsetjmp
#define Siglongjmp siglongjmp
typedef void (*Sighandler_t)(int);

#define Null(type) ((type)NULL)
#define Nullch Null(char*)
#define Nullfp Null(PerlIO*)
#define Nullsv Null(SV*)
#define Nullav Null(AV*)
#define Nullhv Null(HV*)
#define Nullcv Null(CV*)
#define Nullgv Null(GV*)
#define Nullhe Null(HE*)
