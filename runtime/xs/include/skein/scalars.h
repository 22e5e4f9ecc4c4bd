/* Counts, types, flags, numbers and references. Each macro evaluates its arguments once. */
#pragma once

#define PL_sv_undef (*skein_link.undef)
#define PL_sv_yes (*skein_link.yes)
#define PL_sv_no (*skein_link.no)
#define PL_sv_zero (*skein_link.zero)
#define boolSV(condition) ((condition) ? &PL_sv_yes : &PL_sv_no)

PERL_STATIC_INLINE bool skein_is_immortal(const SV* sv) {
  return sv == &PL_sv_undef || sv == &PL_sv_yes || sv == &PL_sv_no || sv == &PL_sv_zero;
}
#define SvIMMORTAL(sv) (skein_is_immortal(SKEIN_CELL(sv)))

PERL_STATIC_INLINE SV* skein_retain(SV* sv) {
  if (sv) ++sv->sv_refcnt;
  return sv;
}
PERL_STATIC_INLINE void skein_release(SV* sv) {
  if (sv && sv->sv_refcnt > 1) --sv->sv_refcnt;
  else if (sv) sv_free(sv);
}
#define SvREFCNT(sv) (*skein_count_cell(SKEIN_CELL(sv)))
#define SvIS_FREED(sv) (SKEIN_KIND(sv) == 0)
#define SvANY(sv) (SvTYPE(sv) == SVt_NULL ? NULL : (void*)(sv))
#define do_sv_dump(level, handle, sv, depth, most_depth, dumps_ops, most_bytes) sv_dump(sv)
#define SvREFCNT_inc(sv) (skein_retain(SKEIN_CELL(sv)))
#define SvREFCNT_inc_NN SvREFCNT_inc
#define SvREFCNT_inc_simple SvREFCNT_inc
#define SvREFCNT_inc_simple_NN SvREFCNT_inc
#define SvREFCNT_inc_void(sv) ((void)SvREFCNT_inc(sv))
#define SvREFCNT_inc_void_NN SvREFCNT_inc_void
#define SvREFCNT_inc_simple_void SvREFCNT_inc_void
#define SvREFCNT_inc_simple_void_NN SvREFCNT_inc_void
#define sv_newref SvREFCNT_inc
#define SvREFCNT_dec(sv) (skein_release(SKEIN_CELL(sv)))
#define SvREFCNT_dec_NN SvREFCNT_dec

PERL_STATIC_INLINE bool skein_holds(const SV* sv, int tag) {
  return SKEIN_KIND(sv) == SKEIN_SCALAR && sv->skein_tag == tag;
}
PERL_STATIC_INLINE bool skein_holds_reference(const SV* sv) {
  return SKEIN_KIND(sv) == SKEIN_SCALAR && sv->skein_tag >= SKEIN_FIRST_REFERENCE;
}

/* Those of the flags in `wanted` that say what a scalar holds. */
PERL_STATIC_FORCE_INLINE U32 skein_holding(const SV* sv, U32 wanted) {
  if (SKEIN_KIND(sv) == SKEIN_SCALAR) {
    if (sv->skein_tag == SKEIN_STRING) return wanted & (SVf_POK | SVp_POK);
    if (sv->skein_tag == SKEIN_INT) return wanted & (SVf_IOK | SVp_IOK);
    if (sv->skein_tag >= SKEIN_FIRST_REFERENCE) return wanted & SVf_ROK;
    if (sv->skein_tag == SKEIN_NUM) return wanted & (SVf_NOK | SVp_NOK);
    if (sv->skein_tag == SKEIN_UNDEF && !(sv->skein_header & SKEIN_EXTENDED)) return 0;
  }
  return SKEIN_KIND(sv) == SKEIN_ARRAY || SKEIN_KIND(sv) == SKEIN_HASH ? 0 : skein_flags(sv) & wanted;
}
#define SvOK(sv) (skein_holding(SKEIN_CELL(sv), SVf_OK))
#define SvIOK(sv) (skein_holding(SKEIN_CELL(sv), SVf_IOK))
#define SvNOK(sv) (skein_holding(SKEIN_CELL(sv), SVf_NOK))
#define SvPOK(sv) (skein_holding(SKEIN_CELL(sv), SVf_POK))
#define SvROK(sv) (skein_holding(SKEIN_CELL(sv), SVf_ROK))
#define SvNIOK(sv) (skein_holding(SKEIN_CELL(sv), SVf_IOK | SVf_NOK))
#define SvIOKp(sv) (skein_holding(SKEIN_CELL(sv), SVp_IOK))
#define SvNOKp(sv) (skein_holding(SKEIN_CELL(sv), SVp_NOK))
#define SvPOKp(sv) (skein_holding(SKEIN_CELL(sv), SVp_POK))
#define SvNIOKp(sv) (skein_holding(SKEIN_CELL(sv), SVp_IOK | SVp_NOK))
PERL_STATIC_INLINE U32 skein_unsigned_flag(const SV* sv) {
  return !skein_holds(sv, SKEIN_INT) && skein_is_unsigned(sv) ? SVf_IVisUV : 0;
}
#define SvIsUV(sv) (skein_unsigned_flag(SKEIN_CELL(sv)))
#define SvUOK(sv) (skein_holding(SKEIN_CELL(sv), SVf_IOK | SVf_IVisUV) == (SVf_IOK | SVf_IVisUV))
#define SvIOK_UV SvUOK
#define SvIOK_notUV(sv) (skein_holding(SKEIN_CELL(sv), SVf_IOK | SVf_IVisUV) == SVf_IOK)
#define SvIsBOOL(sv) (skein_is_boolean(sv))

#define SvFLAGS(sv) (*skein_flags_cell(SKEIN_CELL(sv)))

PERL_STATIC_INLINE svtype skein_type(const SV* sv) {
  if (SKEIN_KIND(sv) == SKEIN_ARRAY) return SVt_PVAV;
  if (SKEIN_KIND(sv) == SKEIN_HASH) return SVt_PVHV;
  if (SKEIN_KIND(sv) == SKEIN_SCALAR && !sv->skein_class && !(sv->skein_header & (SKEIN_EXTENDED | SKEIN_LVALUE))) {
    if (sv->skein_tag == SKEIN_STRING) return SVt_PV;
    if (sv->skein_tag == SKEIN_INT || sv->skein_tag >= SKEIN_FIRST_REFERENCE) return SVt_IV;
  }
  return (svtype)(skein_flags(sv) & SVTYPEMASK);
}
#define SvTYPE(sv) ((void)0, skein_type(SKEIN_CELL(sv)))
#define SVt_RV SVt_IV
#define SVt_PVBM SVt_PVMG
#define SvUPGRADE(sv, type) ((type) > SVt_PVMG ? sv_upgrade(SKEIN_CELL(sv), (svtype)(type)) : (void)(sv))

#define skein_turn_on(sv, flags) skein_change_flags(SKEIN_CELL(sv), flags, 0)
#define skein_turn_off(sv, flags) skein_change_flags(SKEIN_CELL(sv), 0, flags)
#define skein_turn_only(sv, flags) \
  skein_change_flags(SKEIN_CELL(sv), flags, (SVf_OK | SVf_UTF8 | SVf_IVisUV) & ~(flags))
#define SvIOK_on(sv) (skein_turn_on(sv, SVf_IOK))
#define SvNOK_on(sv) (skein_turn_on(sv, SVf_NOK))
#define SvPOK_on(sv) (skein_turn_on(sv, SVf_POK))
#define SvROK_on(sv) (skein_turn_on(sv, SVf_ROK))
#define SvIsUV_on(sv) (skein_turn_on(sv, SVf_IVisUV))
#define SvIOKp_on SvIOK_on
#define SvNOKp_on SvNOK_on
#define SvPOKp_on SvPOK_on
#define SvOK_off(sv) (skein_turn_only(sv, 0))
#define SvIOK_off(sv) (skein_turn_off(sv, SVf_IOK))
#define SvNOK_off(sv) (skein_turn_off(sv, SVf_NOK))
#define SvPOK_off(sv) (skein_turn_off(sv, SVf_POK))
#define SvROK_off(sv) (skein_turn_off(sv, SVf_ROK))
#define SvNIOK_off(sv) (skein_turn_off(sv, SVf_IOK | SVf_NOK))
#define SvIsUV_off(sv) (skein_turn_off(sv, SVf_IVisUV))
#define SvIOK_only(sv) (skein_turn_only(sv, SVf_IOK))
#define SvNOK_only(sv) (skein_turn_only(sv, SVf_NOK))
#define SvPOK_only(sv) (skein_turn_only(sv, SVf_POK))
#define SvIOK_only_UV(sv) (skein_change_flags(sv, SVf_IOK, SVf_NOK | SVf_POK | SVf_ROK))
#define SvPOK_only_UTF8(sv) (skein_change_flags(sv, SVf_POK, SVf_IOK | SVf_NOK | SVf_ROK))

#define SvREADONLY(sv) (SKEIN_CELL(sv)->skein_header & SKEIN_READ_ONLY ? SVf_READONLY : 0)
#define SvREADONLY_on(sv) (SKEIN_CELL(sv)->skein_header |= SKEIN_READ_ONLY)
#define SvREADONLY_off(sv) (SKEIN_CELL(sv)->skein_header &= ~(U32)SKEIN_READ_ONLY)
#define SvTHINKFIRST(sv) (skein_flags(sv) & (SVf_READONLY | SVf_ROK))
#define SV_CHECK_THINKFIRST(sv) sv_force_normal(sv)
#define SV_CHECK_THINKFIRST_COW_DROP(sv) sv_force_normal(sv)

/* Skein has none of these ways of storing a scalar, and no taint mode. */
#define skein_never(sv) ((void)(sv), 0)
#define skein_ignore(sv) ((void)(sv))
#define SvTEMP skein_never
#define SvPADTMP skein_never
#define SvPADMY skein_never
#define SvFAKE skein_never
#define SvOOK skein_never
#define SvIsCOW skein_never
#define SvIsCOW_shared_hash skein_never
#define SvSHARED_HASH skein_never
#define SvTAINTED skein_never
#define sv_tainted skein_never
#define SvTEMP_on skein_ignore
#define SvTEMP_off skein_ignore
#define SvPADTMP_on skein_ignore
#define SvPADTMP_off skein_ignore
#define SvPADMY_on skein_ignore
#define SvFAKE_off skein_ignore
#define SvOOK_off skein_ignore
#define sv_backoff skein_ignore
#define SvTAINT skein_ignore
#define SvTAINTED_on skein_ignore
#define SvTAINTED_off skein_ignore
#define sv_taint skein_ignore
#define sv_untaint skein_ignore
#define SvLOCK skein_ignore
#define SvUNLOCK skein_ignore
#define SvSHARE skein_ignore
#define SvOOK_offset(sv, offset) ((offset) = 0)

PERL_STATIC_INLINE IV skein_iv(SV* sv, I32 flags) {
  return skein_holds(sv, SKEIN_INT) ? sv->skein_value.iv : sv_2iv_flags(sv, flags);
}
PERL_STATIC_INLINE NV skein_nv(SV* sv, I32 flags) {
  return skein_holds(sv, SKEIN_NUM) ? sv->skein_value.nv : sv_2nv_flags(sv, flags);
}
#define SvIV(sv) (skein_iv(SKEIN_CELL(sv), SV_GMAGIC))
#define SvUV(sv) (sv_2uv_flags(SKEIN_CELL(sv), SV_GMAGIC))
#define SvNV(sv) (skein_nv(SKEIN_CELL(sv), SV_GMAGIC))
#define SvTRUE(sv) (sv_2bool_flags(SKEIN_CELL(sv), SV_GMAGIC))
#define SvIV_nomg(sv) (skein_iv(SKEIN_CELL(sv), 0))
#define SvUV_nomg(sv) (sv_2uv_flags(SKEIN_CELL(sv), 0))
#define SvNV_nomg(sv) (skein_nv(SKEIN_CELL(sv), 0))
#define SvTRUE_nomg(sv) (sv_2bool_flags(SKEIN_CELL(sv), 0))
#define SvIVx SvIV
#define SvUVx SvUV
#define SvNVx SvNV
#define SvTRUEx SvTRUE
#define SvTRUE_NN SvTRUE
#define SvTRUE_nomg_NN SvTRUE_nomg
#define sv_2iv SvIV
#define sv_2uv SvUV
#define sv_2nv SvNV
#define sv_2bool SvTRUE
#define sv_iv SvIV
#define sv_uv SvUV
#define sv_nv SvNV
#define sv_true SvTRUE
#define SvIV_please(sv) (skein_prefer_integer(sv, SV_GMAGIC))
#define SvIV_please_nomg(sv) (skein_prefer_integer(sv, 0))

PERL_STATIC_INLINE IV* skein_ivx(SV* sv) {
  return skein_holds(sv, SKEIN_INT) ? &sv->skein_value.iv : skein_integer_cell(sv);
}
PERL_STATIC_INLINE SV** skein_rv(SV* sv) {
  return skein_holds_reference(sv) ? &sv->skein_value.rv : skein_target_cell(sv);
}
#define SvIVX(sv) (*skein_ivx(SKEIN_CELL(sv)))
#define SvUVX(sv) (*(UV*)skein_ivx(SKEIN_CELL(sv)))
#define SvNVX(sv) (*skein_number_cell(sv))
#define SvRV(sv) (*skein_rv(SKEIN_CELL(sv)))
#define SvIVXx SvIVX
#define SvUVXx SvUVX
#define SvNVXx SvNVX
#define SvRVx SvRV
#define SvRV_const SvRV
#define SvIV_set(sv, number) (skein_set_integer(sv, number))
#define SvUV_set(sv, number) (skein_set_integer(sv, (IV)(UV)(number)))
#define SvNV_set(sv, number) (skein_set_number(sv, number))
#define SvRV_set(sv, target) (skein_set_target(sv, SKEIN_CELL(target)))

#define SvSTASH(sv) (SKEIN_CELL(sv)->skein_class)
#define SvSTASH_set(sv, stash) (skein_set_class(sv, stash))
#define SvOBJECT(sv) (SvSTASH(sv) ? SVs_OBJECT : 0)
#define SvOBJECT_off(sv) (skein_unbless(sv))
/* Whether it is an object follows from its class. */
#define SvOBJECT_on skein_ignore
#define SvWEAKREF(sv) ((SKEIN_CELL(sv)->skein_header & SKEIN_WEAK) != 0)
#define SvAMAGIC(sv) (skein_is_overloaded(sv))
#define SvAMAGIC_on skein_ignore
#define SvAMAGIC_off skein_ignore
#define SvRX(sv) (get_re_arg(sv))
#define SvRXOK(sv) (SvRX(sv) != NULL)
#define isREGEXP(sv) (SvTYPE(sv) == SVt_REGEXP)

#define NEWSV(id, size) newSV(size)
#define newSVbool(truth) newSVsv(boolSV(truth))
#define newSV_type_mortal(type) sv_2mortal(newSV_type(type))
#define newSVsv(sv) newSVsv_flags(sv, SV_GMAGIC)
#define newSVsv_nomg(sv) newSVsv_flags(sv, 0)
#define newRV_inc(sv) newRV(sv)
#define sv_mortalcopy(sv) sv_mortalcopy_flags(sv, SV_GMAGIC)
#define sv_setsv(to, from) sv_setsv_flags(to, from, SV_GMAGIC)
#define sv_setsv_nomg(to, from) sv_setsv_flags(to, from, 0)
#define sv_setsv_mg(to, from) sv_setsv_flags(to, from, SV_GMAGIC | SV_SMAGIC)
#define SvSetSV sv_setsv
#define SvSetSV_nosteal sv_setsv
#define SvSetMagicSV sv_setsv_mg
#define SvSetMagicSV_nosteal sv_setsv_mg
#define sv_set_undef(sv) sv_setsv_nomg(sv, &PL_sv_undef)
#define sv_setbool(sv, truth) sv_setsv(sv, boolSV(truth))
#define sv_setbool_mg(sv, truth) sv_setsv_mg(sv, boolSV(truth))
#define sv_setrv_inc(sv, target) sv_setrv_noinc(sv, SvREFCNT_inc(target))
#define sv_unref(sv) sv_unref_flags(sv, 0)
#define sv_force_normal(sv) sv_force_normal_flags(sv, 0)
#define sv_setref_pvs(sv, class_name, literal) sv_setref_pvn(sv, class_name, "" literal "", sizeof(literal) - 1)
#define sv_derived_from_pv(sv, name, flags) sv_derived_from(sv, name)
#define sv_does_pv(sv, name, flags) sv_does(sv, name)
#define sv_inc_nomg sv_inc
#define sv_dec_nomg sv_dec

/* Calls a function that sets a scalar, and then the scalar's magic. */
#define skein_with_magic(setter, sv, ...) \
  __extension__({                         \
    SV* skein_target = (sv);              \
    setter(skein_target, __VA_ARGS__);    \
    SvSETMAGIC(skein_target);             \
  })
#define sv_setiv_mg(sv, number) skein_with_magic(sv_setiv, sv, number)
#define sv_setuv_mg(sv, number) skein_with_magic(sv_setuv, sv, number)
#define sv_setnv_mg(sv, number) skein_with_magic(sv_setnv, sv, number)
#define sv_setrv_inc_mg(sv, target) skein_with_magic(sv_setrv_inc, sv, target)
#define sv_setrv_noinc_mg(sv, target) skein_with_magic(sv_setrv_noinc, sv, target)

/* In the order of Overload. */
/* clang-format off */
enum {
  fallback_amg, to_sv_amg, to_av_amg, to_hv_amg, to_gv_amg, to_cv_amg, inc_amg, dec_amg, bool__amg, numer_amg,
  string_amg, not_amg, copy_amg, abs_amg, neg_amg, iter_amg, int_amg, lt_amg, le_amg, gt_amg, ge_amg, eq_amg, ne_amg,
  slt_amg, sle_amg, sgt_amg, sge_amg, seq_amg, sne_amg, nomethod_amg, add_amg, add_ass_amg, subtr_amg, subtr_ass_amg,
  mult_amg, mult_ass_amg, div_amg, div_ass_amg, modulo_amg, modulo_ass_amg, pow_amg, pow_ass_amg, lshift_amg,
  lshift_ass_amg, rshift_amg, rshift_ass_amg, band_amg, band_ass_amg, sband_amg, sband_ass_amg, bor_amg, bor_ass_amg,
  sbor_amg, sbor_ass_amg, bxor_amg, bxor_ass_amg, sbxor_amg, sbxor_ass_amg, ncmp_amg, scmp_amg, compl_amg, scompl_amg,
  atan2_amg, cos_amg, sin_amg, exp_amg, log_amg, sqrt_amg, repeat_amg, repeat_ass_amg, concat_amg, concat_ass_amg,
  smart_amg, ftest_amg, regexp_amg, max_amg_code
};
/* clang-format on */
#define AMG_CALLunary(sv, method) amagic_call(sv, &PL_sv_undef, method, AMGf_noright | AMGf_unary)
#define AMG_CALLun(sv, method) AMG_CALLunary(sv, method##_amg)
