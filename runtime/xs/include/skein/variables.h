/* The interpreter's variables. */
#pragma once

#define PL_na (skein_link.scratch->na)
#define PL_Sv (skein_link.scratch->sv)
#define PL_firstgv (skein_link.scratch->first_gv)
#define PL_secondgv (skein_link.scratch->second_gv)
#define PL_hv_fetch_ent_mh (skein_link.scratch->entry)
#define PL_tainted (skein_link.scratch->is_tainted)
#define PL_amagic_generation (skein_link.scratch->class_changes)
#define PL_use_safe_putenv (skein_link.scratch->uses_safe_putenv)
#define PL_srand_called (skein_link.scratch->has_seeded)

#define PL_defgv skein_topic_glob()
#define PL_errgv gv_fetchpvs("@", GV_ADD, SVt_PV)
#define PL_incgv gv_fetchpvs("INC", GV_ADD, SVt_PVAV)
#define PL_envgv gv_fetchpvs("ENV", GV_ADD, SVt_PVHV)
#define PL_stdingv gv_fetchpvs("STDIN", GV_ADD, SVt_PVIO)
#define PL_stderrgv gv_fetchpvs("STDERR", GV_ADD, SVt_PVIO)
#define PL_defoutgv skein_selected_output()
#define PL_defstash gv_stashpvs("main", 0)
#define PL_modglobal skein_module_globals()
#define PL_hintgv gv_fetchpvs("\010", GV_ADD, SVt_PVHV)
#define PL_debstash gv_stashpvs("DB", GV_ADD)
#define PL_DBsingle get_sv("DB::single", GV_ADD)
#define PL_DBsub Nullgv
#define PL_perldb 0
#define PERLDB_SUB 0
#define PL_maxsysfd SvIV(get_sv("\006", GV_ADD))

/* What is assigned to these holds in the Perl that the module then calls. */
#define PL_rs (*skein_input_separator())
#define PL_ors_sv (*skein_output_separator())
#define PL_diehook (*skein_die_hook())
#define PL_warnhook (*skein_warn_hook())

#define G_WARN_OFF 0
#define G_WARN_ON 1
#define PL_dowarn (*skein_warn_switch())

enum perl_phase {
  PERL_PHASE_CONSTRUCT,
  PERL_PHASE_START,
  PERL_PHASE_CHECK,
  PERL_PHASE_INIT,
  PERL_PHASE_RUN,
  PERL_PHASE_END,
  PERL_PHASE_DESTRUCT
};
#define PL_phase ((enum perl_phase)(skein_phase() + 0))
#define PL_dirty (PL_phase == PERL_PHASE_DESTRUCT)
#define PL_in_clean_objs PL_dirty
#define PL_in_clean_all FALSE
#define EVAL_INEVAL 1
#define EVAL_INREQUIRE 8
#define PL_in_eval skein_eval_state()
/* A module that is being booted has no UNITCHECK blocks waiting. */
#define PL_unitcheckav Nullav
#define call_list(scope, blocks) NOOP

#define SIG_SIZE NSIG
#define PL_sig_name skein_signal_names()
#define whichsig(name) whichsig_pv(name)
#define PL_sig_pending skein_has_signals()
/* Handlers are always deferred. */
#define PERL_SIGNALS_UNSAFE_FLAG 1
#define PL_signals 0

/* There is no taint mode. */
#define PL_tainting FALSE
#define TAINTING_get FALSE
#define TAINT_get FALSE
#define TAINT NOOP
#define TAINT_NOT NOOP
#define TAINT_IF(condition) NOOP
#define TAINT_ENV() NOOP
#define TAINT_PROPER(operation) NOOP

/* Each runtime has its own copy of the shared object, so a static is the runtime's own. */
#define START_MY_CXT static my_cxt_t my_cxt;
#define MY_CXT my_cxt
#define MY_CXT_INIT skein_note_context(&my_cxt, sizeof my_cxt)
#define MY_CXT_CLONE NOOP
#define dMY_CXT dNOOP
#define dMY_CXT_SV dNOOP
#define dMY_CXT_INTERP(context) dNOOP
#define pMY_CXT void
#define pMY_CXT_
#define _pMY_CXT
#define aMY_CXT
#define aMY_CXT_
#define _aMY_CXT
