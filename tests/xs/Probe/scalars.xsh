SV*
flags(SV* sv)
  CODE:
    SvGETMAGIC(sv);
    RETVAL = newSVpvf("%s%s%s%s%s%s", SvOK(sv) ? "" : "undef", SvIOKp(sv) ? "I" : "", SvNOKp(sv) ? "N" : "",
                      SvPOKp(sv) ? "P" : "", SvROK(sv) ? "R" : "", SvUTF8(sv) ? "8" : "");
  OUTPUT:
    RETVAL

void
conversions(SV* sv)
  PPCODE:
    mXPUSHi(SvIV(sv));
    mXPUSHu(SvUV(sv));
    mXPUSHn(SvNV(sv));
    XPUSHs(boolSV(SvTRUE(sv)));

SV*
immortal(SV* sv)
  CODE:
    RETVAL = newSVpv(sv == &PL_sv_undef ? "undef" : sv == &PL_sv_yes ? "yes" : sv == &PL_sv_no ? "no" : "other", 0);
  OUTPUT:
    RETVAL

U32
count(SV* reference)
  CODE:
    RETVAL = SvREFCNT(SvRV(reference));
  OUTPUT:
    RETVAL

SV*
dual(IV number, const char* text)
  CODE:
    RETVAL = newSVpv(text, 0);
    SvUPGRADE(RETVAL, SVt_PVIV);
    SvIV_set(RETVAL, number);
    SvIOK_on(RETVAL);
  OUTPUT:
    RETVAL

SV*
reference_in_steps(SV* value)
  CODE:
    RETVAL = newSV(0);
    SvUPGRADE(RETVAL, SVt_IV);
    SvROK_on(RETVAL);
    SvRV(RETVAL) = newSVsv(value);
  OUTPUT:
    RETVAL

void
fill(SV* buffer, int size)
  CODE:
    sv_setpvs(buffer, "");
    memset(SvGROW(buffer, size + 1), 'x', size + 1);
    SvCUR_set(buffer, size);
    *SvEND(buffer) = '\0';
    SvSETMAGIC(buffer);

SV*
capitals(SV* text)
  PREINIT:
    char* at;
  CODE:
    RETVAL = newSVsv(text);
    for (at = SvPVX(RETVAL); at < SvEND(RETVAL); ++at) *at = toUPPER(*at);
  OUTPUT:
    RETVAL

SV*
written_round(SV* callback)
  PREINIT:
    char* at;
  CODE:
    RETVAL = newSV(20);
    SvPOK_only(RETVAL);
    at = SvPVX(RETVAL);
    *at++ = '[';
    PUSHMARK(SP);
    call_sv(callback, G_DISCARD | G_NOARGS);
    strcpy(at, "]x");
    SvCUR(RETVAL) = 3;
    SvCUR(RETVAL) -= 1;
  OUTPUT:
    RETVAL

SV*
edited(SV* text)
  CODE:
    RETVAL = newSVsv(text);
    sv_catpvs(RETVAL, "-end");
    sv_insert(RETVAL, 1, 1, "++", 2);
    sv_chop(RETVAL, SvPVX(RETVAL) + 1);
    sv_catsv(RETVAL, text);
    sv_catpvn(RETVAL, SvPVX(RETVAL), 2);
  OUTPUT:
    RETVAL

void
sizes(SV* text)
  PREINIT:
    STRLEN wide, narrow;
  PPCODE:
    SvPVutf8(sv_mortalcopy(text), wide);
    SvPVbyte(text, narrow);
    mXPUSHu(wide);
    mXPUSHu(narrow);

SV*
own_memory()
  PREINIT:
    char* bytes;
  CODE:
    RETVAL = newSVpvs("old");
    Safefree(SvPVX(RETVAL));
    Newx(bytes, 8, char);
    strcpy(bytes, "malloc");
    SvPVX(RETVAL) = bytes;
    SvLEN(RETVAL) = 8;
    SvCUR_set(RETVAL, 6);
  OUTPUT:
    RETVAL

SV*
view()
  CODE:
    RETVAL = newSV_type(SVt_PV);
    SvPV_set(RETVAL, lent_bytes);
    SvCUR_set(RETVAL, 4);
    SvLEN_set(RETVAL, 0);
    SvPOK_on(RETVAL);
    RETVAL = newRV_noinc(RETVAL);
  OUTPUT:
    RETVAL

void
change_viewed()
  CODE:
    lent_bytes[0] = 'b';

SV*
formats(SV* sv)
  CODE:
    RETVAL = newSVpvf("%5d|%-4s|%.*s|%" IVdf "|%" UVxf "|%.2f|%c|%%|%" SVf "|%" UTF8f, -7, "ab", 2, "xyz", IV_MIN, UV_MAX,
                      2.5, 'c', SVfARG(sv), UTF8fARG(1, 2, "\303\251"));
  OUTPUT:
    RETVAL

void
number_in(const char* text)
  PREINIT:
    UV whole = 0;
  PPCODE:
    mXPUSHi(grok_number(text, strlen(text), &whole));
    mXPUSHu(whole);

void
characters(SV* text)
  PREINIT:
    STRLEN size, step;
    const U8 *at, *end;
  PPCODE:
    at = (U8*)SvPVutf8(text, size);
    for (end = at + size; at < end; at += step) {
      const UV character = utf8_to_uvchr_buf(at, end, &step);
      mXPUSHs(newSVpvf("%" UVxf "%s", character, isALPHA_uvchr(character) ? "a" : ""));
    }

SV*
object(const char* package, IV number)
  CODE:
    RETVAL = sv_setref_iv(newSV(0), package, number);
  OUTPUT:
    RETVAL

bool
is_a(SV* sv, const char* package)
  CODE:
    RETVAL = sv_derived_from(sv, package);
  OUTPUT:
    RETVAL

void
target(SV* reference)
  ATTRS: lvalue
  PPCODE:
    XPUSHs(SvRV(reference));
