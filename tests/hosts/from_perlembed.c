/* A host for perl's own C API. Built for perl, it prints the same. */
#include <EXTERN.h>
#include <perl.h>
#include <XSUB.h>

static PerlInterpreter* my_perl;

EXTERN_C void boot_DynaLoader(pTHX_ CV* cv);

static XS(twice) {
  dXSARGS;
  XSRETURN_IV(2 * SvIV(ST(items - 1)));
}

static void xs_init(pTHX) {
  dXSUB_SYS;
  newXS("DynaLoader::boot_DynaLoader", boot_DynaLoader, __FILE__);
  newXS("Host::twice", twice, __FILE__);
}

static void call_with_number(const char* name, int number) {
  dSP;
  ENTER;
  SAVETMPS;
  PUSHMARK(SP);
  XPUSHs(sv_2mortal(newSViv(number)));
  PUTBACK;
  call_pv(name, G_SCALAR | G_EVAL);
  SPAGAIN;
  SV* result = POPs;
  printf("%s: %s\n", name, SvPV_nolen(SvTRUE(ERRSV) ? ERRSV : result));
  PUTBACK;
  FREETMPS;
  LEAVE;
}

static void run(char* program, int is_last) {
  char* arguments[] = {"", "-l", "-e", program, "an argument", NULL};
  my_perl = perl_alloc();
  PL_perl_destruct_level = 1;
  perl_construct(my_perl);
  PL_exit_flags |= PERL_EXIT_DESTRUCT_END;
  printf("parsed: %d\n", perl_parse(my_perl, xs_init, 5, arguments, NULL));
  printf("ran: %d\n", perl_run(my_perl));
  call_with_number("nap", 21);
  call_with_number("missing", 0);
  printf("%s\n", SvPV_nolen(eval_pv("our $seen", TRUE)));
  if (is_last) eval_pv("exit 0", TRUE);
  printf("destructed: %d\n", perl_destruct(my_perl));
  perl_free(my_perl);
}

int main(int count, char** arguments, char** environment) {
  setvbuf(stdout, NULL, _IONBF, 0);
  PERL_SYS_INIT3(&count, &arguments, &environment);
  run("use POSIX; $| = 1; sub nap { select undef, undef, undef, 0.01; Host::twice(shift) } END { print 'END' } "
      "$seen = shift; exit 3",
      0);
  run("$| = 1; sub nap { 'another' } $seen = 'afresh'", 1);
  puts("not reached");
  PERL_SYS_TERM();
  return 1;
}
