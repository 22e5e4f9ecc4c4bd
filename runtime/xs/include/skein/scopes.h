/* Mortals and the save stack. What is saved belongs to the green thread, as what `local` saves does. */
#pragma once

#define ENTER push_scope()
#define LEAVE pop_scope()
#define ENTER_with_name(name) ENTER
#define LEAVE_with_name(name) LEAVE
#define SAVETMPS savetmps()
#define FREETMPS free_tmps()
#define PL_savestack_ix skein_save_count()
#define PL_scopestack_ix skein_scope_count()
#define LEAVE_SCOPE(count) leave_scope(count)

#define skein_save(variable) skein_save_bytes((void*)&(variable), sizeof(variable))
#define SAVEINT skein_save
#define SAVEIV skein_save
#define SAVEI32 skein_save
#define SAVEI16 skein_save
#define SAVEI8 skein_save
#define SAVELONG skein_save
#define SAVEBOOL skein_save
#define SAVESTRLEN skein_save
#define SAVESPTR skein_save
#define SAVEPPTR skein_save
#define SAVEVPTR skein_save
#define save_int(pointer) skein_save(*(pointer))
#define save_iv save_int
#define save_I32 save_int
#define save_bool save_int
#define save_sptr save_int
#define save_pptr save_int
#define save_aptr save_int
#define save_hptr save_int
#define SAVEGENERICSV(variable) save_generic_svref((SV**)&(variable))
#define SAVEDESTRUCTOR_X(function, argument) save_destructor_x((DESTRUCTORFUNC_t)(function), (void*)(argument))
#define SAVEDESTRUCTOR SAVEDESTRUCTOR_X
#define save_destructor SAVEDESTRUCTOR_X
#define SAVEFREESV(sv) save_freesv(SKEIN_CELL(sv))
#define SAVEMORTALIZESV(sv) save_mortalizesv(SKEIN_CELL(sv))
#define SAVEFREEPV(bytes) SAVEDESTRUCTOR_X(Perl_safesysfree, bytes)
#define save_freepv SAVEFREEPV
#define SAVEDELETE(hv, key, size) save_delete(hv, (char*)(key), size)
#define SAVESTACK_POS() skein_save_stack_position()

#define DEFSV GvSV(PL_defgv)
#define DEFSV_set(sv) (DEFSV = (sv))
#define SAVE_DEFSV SAVESPTR(DEFSV)
#define dUNDERBAR dNOOP
#define UNDERBAR DEFSV

/* A failure between TRY_START and TRY_END comes to CATCH, which has to pass it on. */
#define dJMPENV struct skein_landing skein_landing
#define JMPENV_PUSH(result)                               \
  STMT_START {                                            \
    skein_landing.outer = SKEIN_FRAME->landing;           \
    SKEIN_FRAME->landing = &skein_landing;                \
    if (_setjmp(skein_landing.buffer) == 0) (result) = 0; \
    else (result) = skein_note_landing();                 \
  }                                                       \
  STMT_END
#define JMPENV_POP (SKEIN_FRAME->landing = skein_landing.outer)
#define JMPENV_JUMP(result) _longjmp(SKEIN_FRAME->landing->buffer, 1)
#define dXCPT \
  dJMPENV;    \
  int skein_caught = 0
#define XCPT_TRY_START       \
  JMPENV_PUSH(skein_caught); \
  if (skein_caught == 0)
#define XCPT_TRY_END JMPENV_POP;
#define XCPT_CATCH if (skein_caught != 0)
#define XCPT_RETHROW JMPENV_JUMP(skein_caught)
