void
rework(AV* array)
  PPCODE:
    av_push(array, newSVpvs("pushed"));
    av_unshift(array, 1);
    av_store(array, 0, newSViv(0));
    sv_inc(*av_fetch(array, 1, 1));
    mXPUSHs(av_pop(array));
    mXPUSHs(av_shift(array));
    mXPUSHi(av_count(array));
    XPUSHs(boolSV(av_fetch(array, 99, 0)));

void
swap_ends(AV* array)
  PREINIT:
    SV **items, *first;
  CODE:
    items = AvARRAY(array);
    first = items[0];
    items[0] = items[AvFILLp(array)];
    items[AvFILLp(array)] = first;

SV*
squares(int count)
  PREINIT:
    AV* array = newAV();
  CODE:
    av_extend(array, count);
    while (AvFILLp(array) < count - 1) {
      const IV index = ++AvFILLp(array);
      AvARRAY(array)[index] = newSViv(index * index);
    }
    RETVAL = newRV_noinc((SV*)array);
  OUTPUT:
    RETVAL

void
sorted(AV* array)
  CODE:
    sortsv(AvARRAY(array), av_count(array), Perl_sv_cmp);

void
pairs(HV* hash)
  PREINIT:
    HE* entry;
  PPCODE:
    for (hv_iterinit(hash); (entry = hv_iternext(hash));) {
      SV* key = hv_iterkeysv(entry);
      SV* value = hv_iterval(hash, entry);
      mXPUSHs(newSVpvf("%" SVf "=%" SVf, SVfARG(key), SVfARG(value)));
    }

void
rekey(HV* hash, SV* from, SV* to)
  PREINIT:
    SV* value;
  CODE:
    value = newSVsv(hv_delete_ent(hash, from, 0, 0));
    if (!hv_store_ent(hash, to, value, 0)) {
      SvSETMAGIC(value);
      SvREFCNT_dec(value);
    }

void
fetched_before_growth(HV* hash)
  PREINIT:
    SV** first;
    int count;
  PPCODE:
    first = hv_fetchs(hash, "first", 0);
    for (count = 0; count < 30; ++count) (void)hv_store_ent(hash, sv_2mortal(newSViv(count)), newSViv(count), 0);
    XPUSHs(*first);

IV
bare_elements()
  PREINIT:
    AV *outer = (AV*)sv_2mortal((SV*)newAV()), *inner = newAV();
  CODE:
    av_push(inner, newSViv(5));
    av_push(outer, (SV*)inner);
    RETVAL = SvIV(*av_fetch((AV*)*av_fetch(outer, 0, 0), 0, 0));
  OUTPUT:
    RETVAL

SV*
method_home(const char* package, const char* name)
  PREINIT:
    GV* gv;
  CODE:
    gv = gv_fetchmethod_autoload(gv_stashpv(package, 0), name, FALSE);
    RETVAL = gv ? newSVpvf("%s::%s", HvNAME(GvSTASH(gv)), GvNAME(gv)) : &PL_sv_undef;
  OUTPUT:
    RETVAL
