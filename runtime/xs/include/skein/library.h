/* Memory, C strings and mathematics: `perldoc perlclib`. */
#pragma once

#define safemalloc safesysmalloc
#define safecalloc safesyscalloc
#define saferealloc safesysrealloc
#define safefree safesysfree
#define Newxc(pointer, count, type, cast) (pointer = (cast*)safemalloc(skein_size_of(count, sizeof(type))))
#define Newx(pointer, count, type) Newxc(pointer, count, type, type)
#define Newxz(pointer, count, type) (pointer = (type*)safecalloc(count, sizeof(type)))
#define New(id, pointer, count, type) Newx(pointer, count, type)
#define Newc(id, pointer, count, type, cast) Newxc(pointer, count, type, cast)
#define Newz(id, pointer, count, type) Newxz(pointer, count, type)
#define Renewc(pointer, count, type, cast) \
  (pointer = (cast*)saferealloc((void*)(pointer), skein_size_of(count, sizeof(type))))
#define Renew(pointer, count, type) Renewc(pointer, count, type, type)
#define Safefree(pointer) safefree((void*)(pointer))
#define PerlMem_malloc malloc
#define PerlMem_calloc calloc
#define PerlMem_realloc realloc
#define PerlMem_free free
#define PerlMemShared_malloc malloc
#define PerlMemShared_calloc calloc
#define PerlMemShared_realloc realloc
#define PerlMemShared_free free

/* A size that overflows becomes one that no allocation can have. */
PERL_STATIC_INLINE size_t skein_size_of(size_t count, size_t each) {
  return count > SIZE_MAX / each ? SIZE_MAX : count * each;
}

#define MoveD(from, to, count, type) memmove((void*)(to), (const void*)(from), (count) * sizeof(type))
#define CopyD(from, to, count, type) (memcpy((void*)(to), (const void*)(from), (count) * sizeof(type)))
#define ZeroD(to, count, type) memset((void*)(to), 0, (count) * sizeof(type))
#define Move(from, to, count, type) ((void)MoveD(from, to, count, type))
#define Copy(from, to, count, type) ((void)CopyD(from, to, count, type))
#define Zero(to, count, type) ((void)ZeroD(to, count, type))
#define StructCopy(from, to, type) (*(type*)(to) = *(type*)(from))
#define PoisonWith(to, count, type, byte) ((void)memset((void*)(to), byte, (count) * sizeof(type)))
#define PoisonNew(to, count, type) PoisonWith(to, count, type, 0xAB)
#define PoisonFree(to, count, type) PoisonWith(to, count, type, 0xEF)
#define Poison PoisonFree
#define memzero(to, size) memset(to, 0, size)

#define strEQ(left, right) (strcmp(left, right) == 0)
#define strNE(left, right) (strcmp(left, right) != 0)
#define strLT(left, right) (strcmp(left, right) < 0)
#define strLE(left, right) (strcmp(left, right) <= 0)
#define strGT(left, right) (strcmp(left, right) > 0)
#define strGE(left, right) (strcmp(left, right) >= 0)
#define strnEQ(left, right, size) (strncmp(left, right, size) == 0)
#define strnNE(left, right, size) (strncmp(left, right, size) != 0)
#define memEQ(left, right, size) (memcmp(left, right, size) == 0)
#define memNE(left, right, size) (memcmp(left, right, size) != 0)
#define memEQs(bytes, size, literal) (sizeof(literal) - 1 == (size) && memEQ(bytes, literal, sizeof(literal) - 1))
#define memNEs(bytes, size, literal) (!memEQs(bytes, size, literal))
#define memCHRs(literal, byte) ((const char*)memchr("" literal "", byte, sizeof(literal) - 1))
#define instr(text, wanted) ((char*)strstr(text, wanted))
#define ninstr(text, end, wanted, wanted_end) ((char*)memmem(text, (end) - (text), wanted, (wanted_end) - (wanted)))
#define ibcmp(left, right, size) (!foldEQ(left, right, size))
#define my_strnlen strnlen
#define my_sprintf sprintf
#define my_snprintf snprintf
#define my_vsnprintf vsnprintf
#define Perl_my_snprintf snprintf
#define savepvs(literal) savepvn("" literal "", sizeof(literal) - 1)
#define savesharedpv savepv
#define savesharedpvn savepvn
#define savesharedpvs savepvs
#define savesharedsvpv savesvpv
#define Strerror strerror
#define SETERRNO(number, vms_status) (errno = (number))
#define dSAVEDERRNO int saved_errno
#define dSAVE_ERRNO int saved_errno = errno
#define SAVE_ERRNO (saved_errno = errno)
#define RESTORE_ERRNO (errno = saved_errno)

#define Atol atol
#define Atoul(text) strtoul(text, NULL, 10)
#define Atof my_atof
#define Perl_atof my_atof
#define Strtod strtod
#define Perl_strtod strtod
#define my_strtod strtod
#define Strtol strtol
#define Strtoul strtoul
#define Gconvert(number, digits, keeps_point, buffer) skein_format_number(number, digits, buffer)
#define grok_number(text, size, value) grok_number_flags(text, size, value, 0)
#define grok_bin(text, size, flags, large) skein_grok_digits(text, size, flags, large, 1)
#define grok_oct(text, size, flags, large) skein_grok_digits(text, size, flags, large, 3)
#define grok_hex(text, size, flags, large) skein_grok_digits(text, size, flags, large, 4)
#define scan_bin(text, size, used) skein_scan_digits(text, size, used, 1)
#define scan_oct(text, size, used) skein_scan_digits(text, size, used, 3)
#define scan_hex(text, size, used) skein_scan_digits(text, size, used, 4)
#define I_V cast_iv
#define U_V cast_uv
#define I_32(number) ((I32)cast_iv(number))
#define U_32(number) ((U32)cast_uv(number))
#define PERL_ABS(number) ((number) < 0 ? -(number) : (number))
#define Drand01() skein_random()
#define seedDrand01(seed) skein_seed_random(seed)
#define isinfnan(number) (!__builtin_isfinite(number))
#define Perl_isinfnan isinfnan
#define Perl_isnan __builtin_isnan
#define Perl_isinf __builtin_isinf
#define Perl_isfinite __builtin_isfinite
#define Perl_signbit __builtin_signbit
#define Perl_acos acos
#define Perl_asin asin
#define Perl_atan atan
#define Perl_atan2 atan2
#define Perl_ceil ceil
#define Perl_cos cos
#define Perl_cosh cosh
#define Perl_exp exp
#define Perl_floor floor
#define Perl_fmod fmod
#define Perl_frexp frexp
#define Perl_ldexp ldexp
#define Perl_log log
#define Perl_log10 log10
#define Perl_modf modf
#define Perl_pow pow
#define Perl_sin sin
#define Perl_sinh sinh
#define Perl_sqrt sqrt
#define Perl_tan tan
#define Perl_tanh tanh

/* A module's numbers are always written as in the C locale. */
#define DECLARATION_FOR_LC_NUMERIC_MANIPULATION dNOOP
#define STORE_LC_NUMERIC_SET_STANDARD() NOOP
#define STORE_NUMERIC_LOCAL_SET_STANDARD() NOOP
#define RESTORE_NUMERIC_LOCAL() NOOP
#define RESTORE_LC_NUMERIC() NOOP
#define SET_NUMERIC_STANDARD() NOOP
#define Perl_setlocale setlocale
#define Perl_langinfo nl_langinfo
/* Its setlocale changes the runtime's locale, so there is nothing to bring into step. */
#define sync_locale() TRUE
#define switch_to_global_locale() NOOP

#define PerlProc_getpid getpid
#define PerlProc_getuid getuid
#define PerlProc_geteuid geteuid
#define PerlProc_getgid getgid
#define PerlProc_getegid getegid
#define PerlProc_kill kill
#define PerlProc_sleep sleep
#define PerlProc_times times
#define PerlProc_gettimeofday gettimeofday
#define PerlProc_exit exit
#define PerlProc_abort abort
#define PerlProc_pipe pipe
#define PerlEnv_getenv getenv
#define PerlLIO_open open
#define PerlLIO_open3 open
#define PerlLIO_close close
#define PerlLIO_read read
#define PerlLIO_write write
#define PerlLIO_lseek lseek
#define PerlLIO_dup dup
#define PerlLIO_dup2 dup2
#define PerlLIO_stat stat
#define PerlLIO_lstat lstat
#define PerlLIO_fstat fstat
#define PerlLIO_isatty isatty
#define PerlLIO_unlink unlink
#define PerlLIO_ioctl ioctl
#define PerlSock_select select
#define Stat stat
#define Fstat fstat
#define Fflush fflush

#define MUTEX_INIT(mutex) NOOP
#define MUTEX_LOCK(mutex) NOOP
#define MUTEX_UNLOCK(mutex) NOOP
#define MUTEX_DESTROY(mutex) NOOP
#define OP_REFCNT_LOCK NOOP
#define OP_REFCNT_UNLOCK NOOP
