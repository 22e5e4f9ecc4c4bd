/* The argument stack, and calls back into Perl. Each call of C code has a stack of its own. */
#pragma once

#define PL_stack_sp (SKEIN_FRAME->stack.sp)
#define PL_stack_base (SKEIN_FRAME->stack.base)
#define PL_stack_max (SKEIN_FRAME->stack.max)
#define PL_markstack_ptr (SKEIN_FRAME->mark)
#define GIMME_V (SKEIN_FRAME->gimme + 0)
#define GIMME (GIMME_V == G_LIST ? G_LIST : G_SCALAR)
#define block_gimme() GIMME_V
#define dowantarray() GIMME

#define SP sp
#define MARK mark
#define TARG targ
#define ORIGMARK (PL_stack_base + origmark)
#define dSP SV** sp = PL_stack_sp
#define djSP dSP
#define dMARK SV** mark = PL_stack_base + POPMARK
#define dORIGMARK const I32 origmark = (I32)(mark - PL_stack_base)
#define dTARG SV* targ
#define dTARGET SV* targ = sv_newmortal()
#define SPAGAIN (sp = PL_stack_sp)
#define MSPAGAIN (sp = PL_stack_sp, mark = ORIGMARK)
#define PUTBACK (PL_stack_sp = sp)

PERL_STATIC_INLINE void skein_push_mark(SV** top) {
  struct skein_frame* frame = SKEIN_FRAME;
  if (frame->mark + 1 == frame->marks_end) markstack_grow();
  *++frame->mark = (I32)(top - frame->stack.base);
}
#define PUSHMARK(top) skein_push_mark(top)
#define TOPMARK (*PL_markstack_ptr)
#define POPMARK (*PL_markstack_ptr--)
#define INCMARK (*PL_markstack_ptr++)

PERL_STATIC_INLINE SV** skein_extend(SV** sp, SV** from, SSize_t count) {
  return count < 0 || PL_stack_max - from < count ? stack_grow(sp, from, count) : sp;
}
#define EXTEND(from, count) ((void)(sp = skein_extend(sp, from, (SSize_t)(count))))
#define MEXTEND(from, count)                         \
  STMT_START {                                       \
    const SSize_t skein_mark = mark - PL_stack_base; \
    EXTEND(from, count);                             \
    mark = PL_stack_base + skein_mark;               \
  }                                                  \
  STMT_END

#define PUSHs(sv) (*++sp = (sv))
#define PUSHmortal PUSHs(sv_newmortal())
#define PUSHTARG (SvSETMAGIC(TARG), PUSHs(TARG))
#define PUSHi(number) ((void)(sv_setiv(TARG, (IV)(number)), PUSHTARG))
#define PUSHu(number) ((void)(sv_setuv(TARG, (UV)(number)), PUSHTARG))
#define PUSHn(number) ((void)(sv_setnv(TARG, (NV)(number)), PUSHTARG))
#define PUSHp(bytes, size) ((void)(sv_setpvn(TARG, bytes, size), PUSHTARG))
#define TARGi(number, taints) sv_setiv_mg(TARG, number)
#define TARGu(number, taints) sv_setuv_mg(TARG, number)
#define TARGn(number, taints) sv_setnv_mg(TARG, number)
#define mPUSHs(sv) PUSHs(sv_2mortal(sv))
#define mPUSHi(number) mPUSHs(newSViv((IV)(number)))
#define mPUSHu(number) mPUSHs(newSVuv((UV)(number)))
#define mPUSHn(number) mPUSHs(newSVnv((NV)(number)))
#define mPUSHp(bytes, size) mPUSHs(newSVpvn(bytes, size))
#define skein_with_room(push) \
  STMT_START {                \
    EXTEND(sp, 1);            \
    push;                     \
  }                           \
  STMT_END
#define XPUSHs(sv) skein_with_room(PUSHs(sv))
#define XPUSHmortal skein_with_room(PUSHmortal)
#define XPUSHTARG skein_with_room(PUSHTARG)
#define XPUSHundef XPUSHs(&PL_sv_undef)
#define XPUSHi(number) skein_with_room(PUSHi(number))
#define XPUSHu(number) skein_with_room(PUSHu(number))
#define XPUSHn(number) skein_with_room(PUSHn(number))
#define XPUSHp(bytes, size) skein_with_room(PUSHp(bytes, size))
#define mXPUSHs(sv) skein_with_room(mPUSHs(sv))
#define mXPUSHi(number) skein_with_room(mPUSHi(number))
#define mXPUSHu(number) skein_with_room(mPUSHu(number))
#define mXPUSHn(number) skein_with_room(mPUSHn(number))
#define mXPUSHp(bytes, size) skein_with_room(mPUSHp(bytes, size))

#define POPs (*sp--)
#define POPi SvIV(POPs)
#define POPl ((long)SvIV(POPs))
#define POPu SvUV(POPs)
#define POPul ((unsigned long)SvIV(POPs))
#define POPn SvNV(POPs)
#define POPp SvPV_nolen(POPs)
#define POPpx POPp
#define POPpconstx SvPV_nolen_const(POPs)
#define POPpbytex SvPVbyte_nolen(POPs)
#define TOPs (*sp)
#define TOPm1s (sp[-1])
#define TOPi SvIV(TOPs)
#define TOPu SvUV(TOPs)
#define TOPn SvNV(TOPs)
#define TOPp SvPV_nolen(TOPs)
#define SETs(sv) (*sp = (sv))

/* Another stack for a while, so that the present one does not move. */
#define PUSHSTACK (PUTBACK, skein_push_stack(), SPAGAIN)
#define PUSHSTACKi(type) PUSHSTACK
#define POPSTACK skein_pop_stack()

/* There are no ops. This stands for the sub, in the one variable that modules pass on to use MULTICALL elsewhere. */
typedef struct op OP;
#define PL_op ((OP*)NULL)
#define OP_DESC(op) skein_operation_name()
#define dMULTICALL OP* multicall_cop = NULL
#define PUSH_MULTICALL(cv) \
  ((void)(CHANGE_MULTICALL(cv), ENTER, SAVETMPS, PUSHSTACK, SKEIN_FRAME->stack.multicall_gimme = gimme))
#define CHANGE_MULTICALL(cv) (multicall_cop = (OP*)(cv))
#define MULTICALL skein_multicall((CV*)multicall_cop)
#define POP_MULTICALL (POPSTACK, LEAVE, (void)SPAGAIN)

#define call_method(name, flags) skein_call_named(name, (flags) | G_METHOD)
#define call_pv(name, flags) skein_call_named(name, flags)
#define Perl_call_method call_method
#define Perl_call_pv call_pv
#define perl_call_sv call_sv
#define perl_call_pv call_pv
#define perl_call_method call_method
#define perl_call_argv call_argv
#define perl_eval_sv eval_sv
#define perl_eval_pv eval_pv
#define perl_require_pv require_pv
#define PERL_ASYNC_CHECK() skein_attend_to_signals()
#define PERL_STACK_OVERFLOW_CHECK() skein_check_stack()

PERL_STATIC_INLINE void Perl_load_module(U32 flags, SV* name, SV* version, ...) {
  va_list arguments;
  va_start(arguments, version);
  vload_module(flags, name, version, &arguments);
  va_end(arguments);
}
#define load_module Perl_load_module
#define load_module_nocontext load_module
#define Perl_load_module_nocontext load_module
