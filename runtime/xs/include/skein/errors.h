/* Dying and warning. */
#pragma once

PERL_STATIC_INLINE __attribute__noreturn__ void Perl_croak(const char* format, ...) {
  SKEIN_FORMATTING(vcroak(format, &arguments));
}
PERL_STATIC_INLINE void Perl_warn(const char* format, ...) { SKEIN_FORMATTING(vwarn(format, &arguments)); }
PERL_STATIC_INLINE void Perl_warner(U32 categories, const char* format, ...) {
  SKEIN_FORMATTING(vwarner(categories, format, &arguments));
}
PERL_STATIC_INLINE SV* Perl_mess(const char* format, ...) {
  SV* message;
  SKEIN_FORMATTING(message = vmess(format, &arguments));
  return message;
}
#define croak Perl_croak
#define warn Perl_warn
#define warner Perl_warner
#define mess Perl_mess
#define die Perl_croak
#define die_sv croak_sv
#define Perl_die Perl_croak
#define croak_nocontext croak
#define warn_nocontext warn
#define warner_nocontext warner
#define mess_nocontext mess
#define die_nocontext die
#define Perl_croak_nocontext croak
#define Perl_warn_nocontext warn
#define Perl_warner_nocontext warner
#define Perl_mess_nocontext mess
#define Perl_die_nocontext die
#define ck_warner(categories, ...) (ckwarn(categories) ? warner(categories, __VA_ARGS__) : NOOP)
#define ck_warner_d(categories, ...) (ckwarn_d(categories) ? warner(categories, __VA_ARGS__) : NOOP)
#define Perl_ck_warner ck_warner
#define Perl_ck_warner_d ck_warner_d
#define PL_no_modify "Modification of a read-only value attempted"
#define PL_no_mem "Out of memory!\n"
#define PL_no_aelem "Modification of non-creatable array value attempted, subscript %d"
#define PL_no_func "The %s function is unimplemented"
#define PL_warn_uninit "Use of uninitialized value%s%s%s"
#define croak_no_modify() croak(PL_no_modify)
#define Perl_croak_no_modify croak_no_modify
#define croak_memory_wrap() croak("panic: memory wrap")

#define my_failure_exit() my_exit(errno ? errno : 255)

#define ERRSV GvSV(PL_errgv)
#define CLEAR_ERRSV() sv_setpvs_mg(ERRSV, "")
#define SANE_ERRSV() NOOP

#define packWARN(first) (first)
#define packWARN2(first, second) ((first) | (second) << 8)
#define packWARN3(first, second, third) (packWARN2(first, second) | (third) << 16)
#define packWARN4(first, second, third, fourth) (packWARN3(first, second, third) | (fourth) << 24)
#define ckWARN(category) (ckwarn(category))
#define ckWARN2(first, second) (ckwarn(packWARN2(first, second)))
#define ckWARN3(first, second, third) (ckwarn(packWARN3(first, second, third)))
#define ckWARN_d(category) (ckwarn_d(category))
#define ckWARN2_d(first, second) (ckwarn_d(packWARN2(first, second)))

/* The values of Warning. */
#define WARN_ALL 0
#define WARN_CLOSURE 1
#define WARN_DEPRECATED 2
#define WARN_EXITING 3
#define WARN_GLOB 4
#define WARN_IO 5
#define WARN_CLOSED 6
#define WARN_EXEC 7
#define WARN_LAYER 8
#define WARN_NEWLINE 9
#define WARN_PIPE 10
#define WARN_UNOPENED 11
#define WARN_MISC 12
#define WARN_NUMERIC 13
#define WARN_ONCE 14
#define WARN_OVERFLOW 15
#define WARN_PACK 16
#define WARN_PORTABLE 17
#define WARN_RECURSION 18
#define WARN_REDEFINE 19
#define WARN_REGEXP 20
#define WARN_SEVERE 21
#define WARN_DEBUGGING 22
#define WARN_INPLACE 23
#define WARN_INTERNAL 24
#define WARN_MALLOC 25
#define WARN_SIGNAL 26
#define WARN_SUBSTR 27
#define WARN_SYNTAX 28
#define WARN_AMBIGUOUS 29
#define WARN_BAREWORD 30
#define WARN_DIGIT 31
#define WARN_PARENTHESIS 32
#define WARN_PRECEDENCE 33
#define WARN_PRINTF 34
#define WARN_PROTOTYPE 35
#define WARN_QW 36
#define WARN_RESERVED 37
#define WARN_SEMICOLON 38
#define WARN_TAINT 39
#define WARN_THREADS 40
#define WARN_UNINITIALIZED 41
#define WARN_UNPACK 42
#define WARN_UNTIE 43
#define WARN_UTF8 44
#define WARN_VOID 45
#define WARN_IMPRECISION 46
#define WARN_ILLEGALPROTO 47
#define WARN_NON_UNICODE 48
#define WARN_NONCHAR 49
#define WARN_SURROGATE 50
#define WARN_EXPERIMENTAL 51
#define WARN_SYSCALLS 57
#define WARN_LOCALE 62
#define WARN_MISSING 63
#define WARN_REDUNDANT 64
#define WARN_SHADOW 68
#define WARN_SCALAR 79
