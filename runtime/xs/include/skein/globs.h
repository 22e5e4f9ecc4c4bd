/* Globs, packages, subs, and the statements that call them. */
#pragma once

#define isGV(sv) (SvTYPE(sv) == SVt_PVGV)
#define isGV_with_GP isGV
#define GvSV(gv) (*skein_glob_cell(SKEIN_CELL(gv), SVt_PV))
#define GvAV(gv) (*skein_glob_cell(SKEIN_CELL(gv), SVt_PVAV))
#define GvHV(gv) (*skein_glob_cell(SKEIN_CELL(gv), SVt_PVHV))
#define GvIOp(gv) (*skein_glob_cell(SKEIN_CELL(gv), SVt_PVIO))
#define GvFORM(gv) (*skein_glob_cell(SKEIN_CELL(gv), SVt_PVFM))
#define GvCV(gv) ((CV*)*skein_glob_cell(SKEIN_CELL(gv), SVt_PVCV))
#define GvCVu GvCV
#define GvCV_set(gv, cv) (skein_set_glob_code(gv, cv))
#define GvIO(gv) (skein_glob_io(SKEIN_CELL(gv)))
#define GvSVn GvSV
#define gv_SVadd(gv) gv_add_by_type(gv, SVt_PV)
#define gv_AVadd(gv) gv_add_by_type(gv, SVt_PVAV)
#define gv_HVadd(gv) gv_add_by_type(gv, SVt_PVHV)
#define gv_IOadd(gv) gv_add_by_type(gv, SVt_PVIO)
#define GvAVn(gv) (GvAV(gv_AVadd(gv)))
#define GvHVn(gv) (GvHV(gv_HVadd(gv)))
#define GvIOn(gv) (GvIOp(gv_IOadd(gv)))
#define GvNAME_HEK(gv) (skein_glob_name(SKEIN_CELL(gv)))
#define GvNAME(gv) (HEK_KEY(GvNAME_HEK(gv)))
#define GvNAMELEN(gv) (HEK_LEN(GvNAME_HEK(gv)))
#define GvNAMEUTF8(gv) (HEK_UTF8(GvNAME_HEK(gv)))
#define GvNAME_get GvNAME
#define GvNAMELEN_get GvNAMELEN
#define GvSTASH(gv) (skein_glob_package(SKEIN_CELL(gv)))
#define GvEGV(gv) (skein_effective_glob(gv))
#define GvENAME(gv) (GvNAME(GvEGV(gv)))
#define GvESTASH(gv) (GvSTASH(GvEGV(gv)))
#define GvCVGEN skein_never
#define GvMULTI_on skein_ignore
#define GvINTRO_off skein_ignore
#define GvASSUMECV_on skein_ignore
#define GvIMPORTED_SV_on(gv) (skein_mark_imported(gv, 1))
#define GvIMPORTED_AV_on(gv) (skein_mark_imported(gv, 2))
#define GvIMPORTED_HV_on(gv) (skein_mark_imported(gv, 4))
#define GvIMPORTED_CV_on(gv) (skein_mark_imported(gv, 8))

#define gv_fetchpvn gv_fetchpvn_flags
#define gv_fetchpvs(literal, flags, type) gv_fetchpvn_flags("" literal "", sizeof(literal) - 1, flags, type)
#define gv_fetchsv_nomg gv_fetchsv
#define gv_stashpvs(literal, flags) gv_stashpvn("" literal "", sizeof(literal) - 1, flags)
#define gv_init(gv, stash, name, size, multi) gv_init_pvn(gv, stash, name, size, 0)
#define gv_init_pv(gv, stash, name, flags) gv_init_pvn(gv, stash, name, strlen(name), flags)
#define gv_fullname3(sv, gv, prefix) gv_fullname4(sv, gv, prefix, TRUE)
#define gv_fullname(sv, gv) gv_fullname3(sv, gv, (sv) == SKEIN_CELL(gv) ? "*" : "")
#define gv_efullname4(sv, gv, prefix, keeps_main) gv_fullname4(sv, GvEGV(gv), prefix, keeps_main)
#define gv_efullname3(sv, gv, prefix) gv_efullname4(sv, gv, prefix, TRUE)
#define gv_efullname(sv, gv) gv_efullname3(sv, gv, (sv) == SKEIN_CELL(gv) ? "*" : "")
#define gv_fetchmeth(stash, name, size, level) gv_fetchmeth_pvn(stash, name, size, level, 0)
#define gv_fetchmeth_pv(stash, name, level, flags) gv_fetchmeth_pvn(stash, name, strlen(name), level, flags)
#define gv_fetchmeth_autoload(stash, name, size, level) gv_fetchmethod_pvn_flags(stash, name, size, GV_AUTOLOAD)
#define gv_fetchmethod_flags(stash, name, flags) gv_fetchmethod_pvn_flags(stash, name, strlen(name), flags)
#define gv_fetchmethod_autoload(stash, name, autoloads) gv_fetchmethod_flags(stash, name, (autoloads) ? GV_AUTOLOAD : 0)
#define gv_fetchmethod(stash, name) gv_fetchmethod_autoload(stash, name, TRUE)
#define newGVgen_flags(package, flags) newGVgen(package)
#define get_cv(name, flags) get_cvn_flags(name, strlen(name), flags)
#define get_cvs(literal, flags) get_cvn_flags("" literal "", sizeof(literal) - 1, flags)
#define perl_get_sv get_sv
#define perl_get_av get_av
#define perl_get_hv get_hv
#define perl_get_cv get_cv

PERL_STATIC_INLINE char* skein_bytes_or_null(HEK* name) { return name ? HEK_KEY(name) : NULL; }
PERL_STATIC_INLINE I32 skein_size_or_zero(HEK* name) { return name ? HEK_LEN(name) : 0; }
PERL_STATIC_INLINE bool skein_is_utf8_name(HEK* name) { return name && HEK_UTF8(name); }
#define HvNAME_HEK(hv) (skein_package_name(SKEIN_CELL(hv)))
#define HvNAME(hv) (skein_bytes_or_null(HvNAME_HEK(hv)))
#define HvNAMELEN(hv) (skein_size_or_zero(HvNAME_HEK(hv)))
#define HvNAMEUTF8(hv) (skein_is_utf8_name(HvNAME_HEK(hv)))
#define HvNAME_get HvNAME
#define HvNAMELEN_get HvNAMELEN
#define HvENAME HvNAME
#define HvENAME_get HvNAME
#define HvENAME_HEK HvNAME_HEK
#define HvENAMELEN HvNAMELEN
#define HvENAMEUTF8 HvNAMEUTF8
#define HvAMAGIC(stash) (skein_has_overloads(stash))
#define Gv_AMG HvAMAGIC
#define Gv_AMupdate(stash, ...) HvAMAGIC(stash)

/* One count stands for every change that could void what a module has learnt about a class. */
struct mro_meta {
  U32 cache_gen, pkg_gen;
};
#define HvMROMETA(stash) ((const struct mro_meta*)skein_generations(stash))
#define PL_sub_generation (*skein_generation_cell())
#define mro_isa_changed_in mro_method_changed_in

#define CvGV(cv) (skein_code_glob(cv))
#define CvSTASH(cv) (skein_code_package(cv))
#define CvXSUB(cv) (skein_xsub_function(SKEIN_CELL(cv)))
#define CvISXSUB(cv) (CvXSUB(cv) != NULL)
#define CvXSUBANY(cv) (*skein_xsub_any(SKEIN_CELL(cv)))
#define CvDEPTH(cv) (skein_code_depth(cv))
#define CvANON(cv) (skein_is_anonymous(cv))
#define CvCONST(cv) (cv_const_sv(cv) != NULL)
#define CvPROTO(cv) (SvPOK(cv) ? SvPVX(cv) : NULL)
#define CvPROTOLEN(cv) (SvPOK(cv) ? SvCUR(cv) : 0)
#define CvLVALUE_on(cv) (apply_attrs_string(NULL, cv, "lvalue", 0))
#define CvMETHOD_on(cv) (apply_attrs_string(NULL, cv, "method", 0))
#define CvNODEBUG_on skein_ignore
#define CvANON_on skein_ignore
#define CvANON_off skein_ignore
/* There are no ops to look at, but modules ask for them to see whether a sub is defined, and where. */
#define CvROOT(cv) (skein_compiled_body(cv))
#define CvSTART(cv) ((OP*)skein_first_statement(cv))
#define CvFILE(cv) (skein_code_file(cv))
#define newXS(name, function, file) newXS_flags(name, function, file, NULL, 0)
#define newXSproto(name, function, file, prototype) newXS_flags(name, function, file, prototype, 0)
#define Perl_newXS newXS
#define Perl_newXS_deffile(name, function) newXS(name, function, NULL)
#define XS_DYNAMIC_FILENAME 1
#define newCONSTSUB(stash, name, sv) newCONSTSUB_flags(stash, name, (name) ? strlen(name) : 0, 0, sv)
#define Perl_newCONSTSUB newCONSTSUB

#define CvPADLIST(cv) (skein_variable_names(cv))
#define PadlistNAMES(list) (list)
#define PadnamelistARRAY(names) ((names)->skein_names)
#define PadnamelistMAX(names) ((names)->skein_last)
#define PadnamePV(name) ((char*)(name)->skein_name)
#define PadnameLEN(name) strlen(PadnamePV(name))
#define PadnameIsOUR skein_never
/* A module that finds this missing takes Skein for an old perl, whose pads were arrays. */
#define PadARRAY(pad) skein_cannot_give_the_values_in_a_pad

#define PL_curcop (*skein_statement_cell())
#define PL_compiling (*PL_curcop)
#define PL_hints (PL_curcop->cop_hints + 0)
#define PL_curstash skein_compiling_package()
#define HINT_INTEGER 0x1
#define HINT_STRICT_REFS 0x2
#define HINT_LOCALE 0x4
#define HINT_BYTES 0x8
#define HINT_UTF8 0x800000
#define IN_BYTES (PL_hints & HINT_BYTES)
#define IN_LOCALE (PL_hints & HINT_LOCALE)
#define IN_LOCALE_RUNTIME IN_LOCALE
#define CopLINE(cop) ((cop)->cop_line)
#define CopFILE(cop) ((char*)(cop)->cop_file)
#define OutCopFILE CopFILE
#define CopFILEGV(cop) (gv_fetchfile(CopFILE(cop)))
#define CopFILESV(cop) (GvSV(CopFILEGV(cop)))
#define CopSTASH(cop) ((cop)->cop_stash)
#define CopSTASHPV(cop) (HvNAME(CopSTASH(cop)))
#define CopSTASH_eq(cop, stash) (CopSTASH(cop) == (stash))
#define CopHINTS_get(cop) ((cop)->cop_hints + 0)
#define cop_hints_fetch_pv(cop, key, hash, flags) cop_hints_fetch_pvn(cop, key, strlen(key), hash, flags)
#define cop_hints_fetch_pvs(cop, literal, flags) cop_hints_fetch_pv(cop, literal, 0, flags)
#define PL_sv_placeholder PL_sv_undef
#define PL_curstackinfo skein_callers()
#define cxstack (PL_curstackinfo->si_cxstack)
#define cxstack_ix (PL_curstackinfo->si_cxix)
#define CxTYPE(context) ((context)->cx_type)
