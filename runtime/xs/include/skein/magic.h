/* Magic. A module's own is in a list of MAGIC, in which a tie or a v-string shows too. */
#pragma once

PERL_STATIC_INLINE U32 skein_magic_flags(const SV* sv, U32 wanted) {
  return sv->skein_header & (SKEIN_MAGICAL | SKEIN_EXTENDED) ? skein_magical(sv) & wanted : 0;
}
PERL_STATIC_INLINE void skein_get_magic(SV* sv) {
  if (sv->skein_header & SKEIN_MAGICAL) mg_get(sv);
}
PERL_STATIC_INLINE void skein_set_magic(SV* sv) {
  if (sv->skein_header & SKEIN_MAGICAL) mg_set(sv);
}
#define SvMAGICAL(sv) (skein_magic_flags(SKEIN_CELL(sv), SVs_GMG | SVs_SMG | SVs_RMG))
#define SvGMAGICAL(sv) (skein_magic_flags(SKEIN_CELL(sv), SVs_GMG))
#define SvSMAGICAL(sv) (skein_magic_flags(SKEIN_CELL(sv), SVs_SMG))
#define SvRMAGICAL(sv) (skein_magic_flags(SKEIN_CELL(sv), SVs_RMG))
#define SvGAMAGIC(sv) (SvGMAGICAL(sv) || SvAMAGIC(sv))
#define SvGETMAGIC(sv) (skein_get_magic(SKEIN_CELL(sv)))
#define SvSETMAGIC(sv) (skein_set_magic(SKEIN_CELL(sv)))
/* The flags follow from the list. */
#define SvMAGICAL_on(sv) (mg_magical(SKEIN_CELL(sv)))
#define SvGMAGICAL_on SvMAGICAL_on
#define SvSMAGICAL_on SvMAGICAL_on
#define SvRMAGICAL_on SvMAGICAL_on
#define SvRMAGICAL_off skein_ignore

#define SvMAGIC(sv) (*skein_magic_cell(SKEIN_CELL(sv)))
#define SvMAGIC_set(sv, first) (SvMAGIC(sv) = (first))
#define SvTIED_mg(sv, type) (SvRMAGICAL(sv) ? mg_find(sv, type) : NULL)
#define SvTIED_obj(sv, mg) ((mg)->mg_obj ? (mg)->mg_obj : sv_2mortal(newRV(sv)))
#define SvVSTRING_mg(sv) (mg_find(sv, PERL_MAGIC_vstring))
#define SvVOK(sv) (SvVSTRING_mg(sv) != NULL)
#define mg_clear(sv) skein_clear_magically(SKEIN_CELL(sv))
#define mg_free_type sv_unmagic
#define mg_freeext sv_unmagicext

/* Kinds that mg_find may be asked for, and never finds. */
#define PERL_MAGIC_sv '\0'
#define PERL_MAGIC_backref '<'
#define PERL_MAGIC_overload_table 'c'
#define PERL_MAGIC_overload 'A'
#define PERL_MAGIC_env 'E'
#define PERL_MAGIC_envelem 'e'
#define PERL_MAGIC_regex_global 'g'
#define PERL_MAGIC_isa 'I'
#define PERL_MAGIC_shared 'N'
#define PERL_MAGIC_shared_scalar 'n'
#define PERL_MAGIC_qr 'r'
#define PERL_MAGIC_taint 't'
#define PERL_MAGIC_utf8 'w'
