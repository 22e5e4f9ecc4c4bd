/* For a C program that embeds Perl, as in `perldoc perlembed`. These functions are in libskein. */
#pragma once

START_EXTERN_C
PerlInterpreter* skein_alloc_interpreter(void* link);
int skein_parse(PerlInterpreter* perl, void (*xs_init)(void), int count, char** arguments, int exit_flags);
int skein_run(PerlInterpreter* perl, int exit_flags);
int skein_destruct(PerlInterpreter* perl);
void skein_free_interpreter(PerlInterpreter* perl);
__attribute__((weak)) void skein_set_context(PerlInterpreter* perl);

/* Everything is always freed, and $0 never changes the process's title, so only the first has an effect. */
__attribute__((weak, visibility("hidden"))) int PL_exit_flags, PL_perl_destruct_level, PL_origalen;
END_EXTERN_C

#define PERL_EXIT_EXPECTED 1
#define PERL_EXIT_DESTRUCT_END 2

#define PERL_SYS_INIT(count, arguments) ((void)(count), (void)(arguments))
#define PERL_SYS_INIT3(count, arguments, environment) ((void)(count), (void)(arguments), (void)(environment))
#define PERL_SYS_TERM() NOOP
#define dXSUB_SYS dNOOP

#define perl_alloc() skein_alloc_interpreter(&skein_link)
#define perl_construct(perl) ((void)(perl))
#define perl_parse(perl, xs_init, count, arguments, environment) \
  ((void)(environment), skein_parse(perl, xs_init, count, arguments, PL_exit_flags))
#define perl_run(perl) skein_run(perl, PL_exit_flags)
#define perl_destruct(perl) skein_destruct(perl)
#define perl_free(perl) skein_free_interpreter(perl)

/* A module has the one interpreter that PERL_GET_CONTEXT gives. */
#define PERL_SET_CONTEXT(context) \
  ((void*)(context) != PERL_GET_CONTEXT && skein_set_context ? skein_set_context((PerlInterpreter*)(context)) : (void)0)
