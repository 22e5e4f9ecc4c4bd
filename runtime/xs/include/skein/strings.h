/* A scalar's string: reading it, its buffer, changing it, and formatting into it. */
#pragma once

#define SKEIN_SIZE_WORD(string) (*(skein_size_word*)&(string)->skein_size)

/* Whether a scalar holds a string that it does not share, that is lent to C already, and of which no fact is known. */
PERL_STATIC_FORCE_INLINE bool skein_holds_lent(const SV* sv) {
  const UV wanted = 1 | (UV)(SKEIN_LENT_STRING | SKEIN_IS_UTF8) << 32;
  return LIKELY(skein_holds(sv, SKEIN_STRING)) &&
         LIKELY((*(const skein_size_word*)sv->skein_value.string | (UV)SKEIN_IS_UTF8 << 32) == wanted);
}

/* The string that a scalar holds and does not share, now marked as lent. Otherwise null. */
PERL_STATIC_FORCE_INLINE HEK* skein_own_string(const SV* sv) {
  HEK* string = skein_holds(sv, SKEIN_STRING) ? sv->skein_value.string : NULL;
  if (UNLIKELY(!string || string->skein_count != 1)) return NULL;
  string->skein_header = (string->skein_header & SKEIN_IS_UTF8) | SKEIN_LENT_STRING;
  SKEIN_SIZE_WORD(string) = string->skein_size;
  return string;
}

PERL_STATIC_FORCE_INLINE char* skein_pv(SV* sv, STRLEN* size, U32 flags) {
  HEK* string = skein_own_string(sv);
  if (!string) return sv_2pv_flags(sv, size, flags);
  if (size) *size = string->skein_size;
  return string->skein_key.bytes;
}
#define SvPV_flags(sv, size, flags) (skein_pv(SKEIN_CELL(sv), (STRLEN*)&(size), flags))
#define SvPV(sv, size) (SvPV_flags(sv, size, SV_GMAGIC))
#define SvPV_nomg(sv, size) (SvPV_flags(sv, size, 0))
#define SvPV_nolen(sv) (skein_pv(SKEIN_CELL(sv), NULL, SV_GMAGIC))
#define SvPV_nomg_nolen(sv) (skein_pv(SKEIN_CELL(sv), NULL, 0))
#define SvPV_flags_const(sv, size, flags) ((const char*)SvPV_flags(sv, size, (flags) | SV_CONST_RETURN))
#define SvPV_const(sv, size) (SvPV_flags_const(sv, size, SV_GMAGIC))
#define SvPV_nomg_const(sv, size) (SvPV_flags_const(sv, size, 0))
#define SvPV_nolen_const(sv) ((const char*)SvPV_nolen(sv))
#define SvPV_nomg_const_nolen(sv) ((const char*)SvPV_nomg_nolen(sv))
#define SvPV_mutable SvPV
#define SvPV_flags_mutable SvPV_flags
#define SvPVx SvPV
#define SvPVx_const SvPV_const
#define SvPVx_nolen SvPV_nolen
#define SvPVx_nolen_const SvPV_nolen_const
#define sv_2pv(sv, size) sv_2pv_flags(sv, size, SV_GMAGIC)
#define sv_2pv_nolen SvPV_nolen
#define sv_pv SvPV_nolen
#define sv_pvn sv_2pv
#define sv_pvn_nomg(sv, size) sv_2pv_flags(sv, size, 0)

#define sv_2pvbyte(sv, size) sv_2pvbyte_flags(sv, size, SV_GMAGIC)
#define SvPVbyte(sv, size) (sv_2pvbyte(sv, (STRLEN*)&(size)))
#define SvPVbyte_nomg(sv, size) (sv_2pvbyte_flags(sv, (STRLEN*)&(size), 0))
#define SvPVbyte_nolen(sv) (sv_2pvbyte(sv, NULL))
#define SvPVbyte_or_null(sv, size) (sv_2pvbyte_flags(sv, &(size), SV_GMAGIC | SV_UNDEF_RETURNS_NULL))
#define SvPVbyte_or_null_nomg(sv, size) (sv_2pvbyte_flags(sv, &(size), SV_UNDEF_RETURNS_NULL))
#define SvPVbytex SvPVbyte
#define SvPVbytex_nolen SvPVbyte_nolen
#define sv_2pvbyte_nolen SvPVbyte_nolen
#define sv_2pvutf8(sv, size) sv_2pvutf8_flags(sv, size, SV_GMAGIC)
#define SvPVutf8(sv, size) (sv_2pvutf8(sv, (STRLEN*)&(size)))
#define SvPVutf8_nomg(sv, size) (sv_2pvutf8_flags(sv, (STRLEN*)&(size), 0))
#define SvPVutf8_nolen(sv) (sv_2pvutf8(sv, NULL))
#define SvPVutf8_or_null(sv, size) (sv_2pvutf8_flags(sv, &(size), SV_GMAGIC | SV_UNDEF_RETURNS_NULL))
#define SvPVutf8_or_null_nomg(sv, size) (sv_2pvutf8_flags(sv, &(size), SV_UNDEF_RETURNS_NULL))
#define SvPVutf8x SvPVutf8
#define sv_2pvutf8_nolen SvPVutf8_nolen

#define SvPV_force_flags(sv, size, flags) (sv_pvn_force_flags(sv, (STRLEN*)&(size), flags))
#define SvPV_force_flags_nolen(sv, flags) (sv_pvn_force_flags(sv, NULL, flags))
#define SvPV_force(sv, size) (SvPV_force_flags(sv, size, SV_GMAGIC))
#define SvPV_force_nomg(sv, size) (SvPV_force_flags(sv, size, 0))
#define SvPV_force_nolen(sv) (SvPV_force_flags_nolen(sv, SV_GMAGIC))
#define SvPV_force_nomg_nolen(sv) (SvPV_force_flags_nolen(sv, 0))
#define SvPV_force_mutable SvPV_force
#define SvPV_force_flags_mutable SvPV_force_flags
#define SvPVx_force SvPV_force
#define sv_pvn_force(sv, size) sv_pvn_force_flags(sv, size, SV_GMAGIC)
#define SvPVbyte_force(sv, size) (sv_pvbyten_force(sv, &(size)))
#define SvPVutf8_force(sv, size) (sv_pvutf8n_force(sv, &(size)))
#define SvPVbytex_force SvPVbyte_force
#define SvPVutf8x_force SvPVutf8_force

PERL_STATIC_INLINE char** skein_pvx(SV* sv) {
  struct skein_fields* fields = &SKEIN_FRAME->fields;
  HEK* string = skein_has_changed_field(fields) ? NULL : skein_own_string(sv);
  return string ? (char**)skein_copy_field(fields, sv, SKEIN_BUFFER_FIELD, (UV)string->skein_key.bytes)
                : skein_buffer_cell(sv);
}
#define SKEIN_STRING_IN(sv) ((sv)->skein_value.string)
PERL_STATIC_FORCE_INLINE skein_size_word* skein_cur(SV* sv) {
  const bool is_ready = skein_holds_lent(sv) && LIKELY(!SKEIN_STRING_IN(sv)->skein_hash);
  return is_ready || skein_own_string(sv) ? &SKEIN_SIZE_WORD(SKEIN_STRING_IN(sv)) : skein_size_cell(sv);
}
PERL_STATIC_FORCE_INLINE char* skein_end(SV* sv) {
  if (!skein_holds_lent(sv)) return skein_buffer_end(sv);
  return SKEIN_STRING_IN(sv)->skein_key.bytes + SKEIN_STRING_IN(sv)->skein_size;
}
PERL_STATIC_FORCE_INLINE char* skein_grow(SV* sv, STRLEN capacity) {
  const bool is_ready = skein_holds_lent(sv) && LIKELY(!SKEIN_STRING_IN(sv)->skein_hash);
  return is_ready && LIKELY(capacity <= SKEIN_STRING_IN(sv)->skein_capacity) ? SKEIN_STRING_IN(sv)->skein_key.bytes
                                                                             : sv_grow(sv, capacity);
}
PERL_STATIC_FORCE_INLINE void skein_cur_set(SV* sv, STRLEN size) {
  HEK* string = skein_holds_lent(sv) ? SKEIN_STRING_IN(sv) : NULL;
  if (LIKELY(string && size <= string->skein_capacity && !string->skein_key.bytes[size]))
    SKEIN_SIZE_WORD(string) = size;
  else skein_set_size(sv, size);
}
#define SvPVX(sv) (*skein_pvx(SKEIN_CELL(sv)))
#define SvPVX_const(sv) ((const char*)skein_buffer(SKEIN_CELL(sv)))
#define SvPVX_mutable SvPVX
#define SvPVXx SvPVX
#define SvCUR(sv) (*skein_cur(SKEIN_CELL(sv)))
#define SvLEN(sv) (*skein_capacity_cell(SKEIN_CELL(sv)))
#define SvEND(sv) (skein_end(SKEIN_CELL(sv)))
#define SvENDx SvEND
#define SvGROW(sv, size) (skein_grow(SKEIN_CELL(sv), size))
#define SvGROW_mutable SvGROW
#define SvCUR_set(sv, size) (skein_cur_set(SKEIN_CELL(sv), size))
#define SvLEN_set(sv, size) (skein_set_capacity(sv, size))
#define SvPV_set(sv, bytes) (skein_set_buffer(sv, bytes))
#define SvPV_renew(sv, size) (skein_resize_buffer(sv, size))
#define SvPV_shrink_to_cur(sv) (skein_resize_buffer(sv, 0))
#define SvPV_free(sv) (skein_free_buffer(sv))
#define SvPVCLEAR(sv) (sv_setpvn(sv, "", 0))

PERL_STATIC_INLINE U32 skein_utf8_flag(const SV* sv) {
  if (skein_holds(sv, SKEIN_INT) || skein_holds(sv, SKEIN_NUM)) return 0;
  if (!skein_holds(sv, SKEIN_STRING)) return skein_flags(sv) & SVf_UTF8;
  return sv->skein_value.string->skein_header & SKEIN_IS_UTF8 ? SVf_UTF8 : 0;
}
#define SvUTF8(sv) (skein_utf8_flag(SKEIN_CELL(sv)))
PERL_STATIC_INLINE void skein_mark_utf8(SV* sv, bool is_utf8) {
  HEK* string = skein_own_string(sv);
  if (string) string->skein_header = SKEIN_LENT_STRING | (is_utf8 ? SKEIN_IS_UTF8 : 0);
  else skein_set_utf8(sv, is_utf8);
}
#define SvUTF8_on(sv) (skein_mark_utf8(SKEIN_CELL(sv), TRUE))
#define SvUTF8_off(sv) (skein_mark_utf8(SKEIN_CELL(sv), FALSE))
#define DO_UTF8(sv) (SvUTF8(sv) && !IN_BYTES)
#define sv_utf8_upgrade(sv) sv_utf8_upgrade_flags(sv, SV_GMAGIC)
#define sv_utf8_upgrade_nomg(sv) sv_utf8_upgrade_flags(sv, 0)
#define sv_utf8_upgrade_flags(sv, flags) sv_utf8_upgrade_flags_grow(sv, flags, 0)
#define sv_utf8_downgrade(sv, may_fail) sv_utf8_downgrade_flags(sv, may_fail, SV_GMAGIC)
#define sv_utf8_downgrade_nomg(sv, may_fail) sv_utf8_downgrade_flags(sv, may_fail, 0)
#define sv_len_utf8_nomg sv_len_utf8

#define newSVpvs(literal) newSVpvn("" literal "", sizeof(literal) - 1)
#define newSVpvs_flags(literal, flags) newSVpvn_flags("" literal "", sizeof(literal) - 1, flags)
#define newSVpvs_share newSVpvs
#define newSVpv_share(text, hash) newSVpv(text, 0)
#define newSVpvn_utf8(bytes, size, is_utf8) newSVpvn_flags(bytes, size, (is_utf8) ? SVf_UTF8 : 0)
#define sv_setpvs(sv, literal) sv_setpvn(sv, "" literal "", sizeof(literal) - 1)
#define sv_setpvn_fresh sv_setpvn
#define sv_setpv_mg(sv, text) skein_with_magic(sv_setpv, sv, text)
#define sv_setpvn_mg(sv, bytes, size) skein_with_magic(sv_setpvn, sv, bytes, size)
#define sv_setpvs_mg(sv, literal) skein_with_magic(sv_setpvs, sv, literal)
#define sv_setpviv(sv, number) sv_setpvf(sv, "%" IVdf, (IV)(number))
#define sv_usepvn(sv, bytes, size) sv_usepvn_flags(sv, bytes, size, 0)
#define sv_usepvn_mg(sv, bytes, size) sv_usepvn_flags(sv, bytes, size, SV_SMAGIC)
#define sv_copypv(to, from) sv_copypv_flags(to, from, SV_GMAGIC)
#define sv_copypv_nomg(to, from) sv_copypv_flags(to, from, 0)
#define sv_catpvn(sv, bytes, size) sv_catpvn_flags(sv, bytes, size, SV_GMAGIC)
#define sv_catpvn_nomg(sv, bytes, size) sv_catpvn_flags(sv, bytes, size, 0)
#define sv_catpvn_mg(sv, bytes, size) sv_catpvn_flags(sv, bytes, size, SV_GMAGIC | SV_SMAGIC)
#define sv_catpvs_flags(sv, literal, flags) sv_catpvn_flags(sv, "" literal "", sizeof(literal) - 1, flags)
#define sv_catpvs(sv, literal) sv_catpvs_flags(sv, literal, SV_GMAGIC)
#define sv_catpvs_nomg(sv, literal) sv_catpvs_flags(sv, literal, 0)
#define sv_catpvs_mg(sv, literal) sv_catpvs_flags(sv, literal, SV_GMAGIC | SV_SMAGIC)
#define sv_catpv(sv, text) sv_catpv_flags(sv, text, SV_GMAGIC)
#define sv_catpv_nomg(sv, text) sv_catpv_flags(sv, text, 0)
#define sv_catpv_mg(sv, text) sv_catpv_flags(sv, text, SV_GMAGIC | SV_SMAGIC)
#define sv_catsv(to, from) sv_catsv_flags(to, from, SV_GMAGIC)
#define sv_catsv_nomg(to, from) sv_catsv_flags(to, from, 0)
#define sv_catsv_mg(to, from) sv_catsv_flags(to, from, SV_GMAGIC | SV_SMAGIC)
#define sv_insert(sv, offset, removed, bytes, size) sv_insert_flags(sv, offset, removed, bytes, size, SV_GMAGIC)
#define sv_eq(left, right) sv_eq_flags(left, right, SV_GMAGIC)
#define sv_cmp(left, right) sv_cmp_flags(left, right, SV_GMAGIC)
#define sv_cmp_locale(left, right) sv_cmp_locale_flags(left, right, SV_GMAGIC)
#define sv_streq(left, right) sv_streq_flags(left, right, SV_GMAGIC)
#define sv_numeq(left, right) sv_numeq_flags(left, right, SV_GMAGIC)

/* Modules pass these to sortsv. */
PERL_STATIC_INLINE I32 Perl_sv_cmp(SV* left, SV* right) { return sv_cmp(left, right); }
PERL_STATIC_INLINE I32 Perl_sv_cmp_locale(SV* left, SV* right) { return sv_cmp_locale(left, right); }

#define SVf "-p"
#define SVf_(most) "-" STRINGIFY(most) "p"
#define SVf32 SVf_(32)
#define SVf256 SVf_(256)
#define SVfARG(sv) ((void*)(sv))
#define HEKf "2p"
#define HEKfARG(key) ((void*)(key))
#define UTF8f "d%" UVuf "%4p"
#define UTF8fARG(is_utf8, size, bytes) (int)cBOOL(is_utf8), (UV)(size), (void*)(bytes)

/* The body of a function whose last named parameter is `format`. `call` uses `arguments`. */
#define SKEIN_FORMATTING(call) \
  va_list arguments;           \
  va_start(arguments, format); \
  call;                        \
  va_end(arguments)

#define sv_vcatpvf(sv, format, arguments) skein_append_formatted(sv, format, arguments)
#define sv_vsetpvf(sv, format, arguments) skein_set_formatted(sv, format, arguments)
#define sv_vcatpvf_mg(sv, format, arguments) skein_with_magic(sv_vcatpvf, sv, format, arguments)
#define sv_vsetpvf_mg(sv, format, arguments) skein_with_magic(sv_vsetpvf, sv, format, arguments)
#define sv_vcatpvfn_flags(sv, format, size, arguments, values, count, tainted, flags) \
  sv_vcatpvfn(sv, format, size, arguments, values, count, tainted)

PERL_STATIC_INLINE void Perl_sv_catpvf(SV* sv, const char* format, ...) {
  SKEIN_FORMATTING(sv_vcatpvf(sv, format, &arguments));
}
PERL_STATIC_INLINE void Perl_sv_setpvf(SV* sv, const char* format, ...) {
  SKEIN_FORMATTING(sv_vsetpvf(sv, format, &arguments));
}
PERL_STATIC_INLINE SV* Perl_newSVpvf(const char* format, ...) {
  SV* sv;
  SKEIN_FORMATTING(sv = vnewSVpvf(format, &arguments));
  return sv;
}
PERL_STATIC_INLINE char* Perl_form(const char* format, ...) {
  char* text;
  SKEIN_FORMATTING(text = vform(format, &arguments));
  return text;
}
#define sv_catpvf Perl_sv_catpvf
#define sv_setpvf Perl_sv_setpvf
#define newSVpvf Perl_newSVpvf
#define form Perl_form
#define sv_catpvf_mg(sv, ...) skein_with_magic(sv_catpvf, sv, __VA_ARGS__)
#define sv_setpvf_mg(sv, ...) skein_with_magic(sv_setpvf, sv, __VA_ARGS__)
#define Perl_sv_catpvf_mg sv_catpvf_mg
#define Perl_sv_setpvf_mg sv_setpvf_mg
#define sv_catpvf_nocontext sv_catpvf
#define sv_setpvf_nocontext sv_setpvf
#define newSVpvf_nocontext newSVpvf
#define form_nocontext form
#define Perl_sv_catpvf_nocontext sv_catpvf
#define Perl_sv_setpvf_nocontext sv_setpvf
#define Perl_newSVpvf_nocontext newSVpvf
#define Perl_form_nocontext form
