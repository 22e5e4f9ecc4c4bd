void
call(SV* callback, ...)
  ALIAS:
    try = G_EVAL
    send = G_METHOD
  PREINIT:
    int index, count;
  CODE:
    PUSHMARK(SP);
    for (index = 1; index < items; ++index) XPUSHs(ST(index));
    PUTBACK;
    count = call_sv(callback, GIMME_V | ix);
    SPAGAIN;
    Move(SP - count + 1, &ST(0), count, SV*);
    XSRETURN(count);

void
many(int count)
  PPCODE:
    EXTEND(SP, count);
    while (count-- > 0) mPUSHi(count);

SV*
evaluate(const char* source)
  CODE:
    RETVAL = newSVsv(eval_pv(source, TRUE));
  OUTPUT:
    RETVAL

IV
count_if(CV* block, ...)
  PROTOTYPE: &@
  PREINIT:
    dMULTICALL;
    U8 gimme = G_SCALAR;
    SV** arguments = &ST(0);
    int index;
  CODE:
    RETVAL = 0;
    SAVE_DEFSV;
    PUSH_MULTICALL(block);
    for (index = 1; index < items; ++index) {
      DEFSV_set(arguments[index]);
      MULTICALL;
      RETVAL += SvTRUE(*PL_stack_sp);
    }
    POP_MULTICALL;
  OUTPUT:
    RETVAL

void
fail(SV* error)
  CODE:
    sv_2mortal(newSVpvs("freed by the croak"));
    if (SvROK(error)) croak_sv(error);
    croak("%" SVf, SVfARG(error));

void
complain()
  CODE:
    if (ckWARN(WARN_MISC)) Perl_warner(aTHX_ packWARN(WARN_MISC), "line %d", (int)CopLINE(PL_curcop));

void
scoped(SV* callback)
  PREINIT:
    dMY_CXT;
  CODE:
    ENTER;
    SAVEINT(MY_CXT.depth);
    ++MY_CXT.depth;
    SAVEDESTRUCTOR_X(note_leaving, "left");
    sv_setpvs(save_scalar(gv_fetchpvs("main::name", GV_ADD, SVt_PV)), "inner");
    PUSHMARK(SP);
    call_sv(callback, G_DISCARD | G_NOARGS);
    LEAVE;

int
depth()
  PREINIT:
    dMY_CXT;
  CODE:
    RETVAL = MY_CXT.depth;
  OUTPUT:
    RETVAL

IV
next_count()
  PREINIT:
    dMY_CXT;
  CODE:
    RETVAL = ++MY_CXT.count;
  OUTPUT:
    RETVAL

void
guarded(SV* callback)
  PREINIT:
    dXCPT;
  CODE:
    XCPT_TRY_START {
      PUSHMARK(SP);
      call_sv(callback, G_DISCARD | G_NOARGS);
    } XCPT_TRY_END
    XCPT_CATCH {
      note(aTHX_ "caught");
      XCPT_RETHROW;
    }

void
release(AV* array)
  CODE:
    SvREFCNT_dec(av_pop(array));
    note(aTHX_ "released");

void
fail_with_errno(int number)
  CODE:
    errno = number;

const char*
environment(const char* name)
  CODE:
    RETVAL = getenv(name);
  OUTPUT:
    RETVAL
