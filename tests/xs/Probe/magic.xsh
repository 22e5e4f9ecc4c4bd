void
double_it(SV* sv)
  CODE:
    sv_magicext(sv, sv_2mortal(newSViv(1)), PERL_MAGIC_ext, &doubling, NULL, 0);

void
label(SV* reference, const char* text)
  CODE:
    sv_magicext(SvRV(reference), NULL, PERL_MAGIC_ext, &labelling, text, strlen(text) + 1);

const char*
label_of(SV* reference)
  PREINIT:
    MAGIC* mg;
  CODE:
    mg = mg_findext(SvRV(reference), PERL_MAGIC_ext, &labelling);
    RETVAL = mg ? mg->mg_ptr : "none";
  OUTPUT:
    RETVAL

void
strip(SV* reference)
  CODE:
    sv_unmagic(SvRV(reference), PERL_MAGIC_ext);

void
tie_hash(HV* hash, SV* object)
  CODE:
    hv_magic(hash, object, PERL_MAGIC_tied);

SV*
tied_to(SV* reference)
  PREINIT:
    MAGIC* mg;
  CODE:
    mg = SvTIED_mg(SvRV(reference), PERL_MAGIC_tied);
    RETVAL = mg ? newSVsv(mg->mg_obj) : &PL_sv_undef;
  OUTPUT:
    RETVAL

void
capitalise_keys(HV* hash)
  PREINIT:
    struct ufuncs functions = {capitalise_key, NULL, 0};
  CODE:
    sv_magic((SV*)hash, NULL, PERL_MAGIC_uvar, (char*)&functions, sizeof functions);
