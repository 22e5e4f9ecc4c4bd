#include "EXTERN.h"
#include "perl.h"
#define NO_XSLOCKS
#include "XSUB.h"

#include <poll.h>
#include <pthread.h>

#define MY_CXT_KEY "Probe::_guts" XS_VERSION
typedef struct {
  SV* last_object;
  int depth;
  IV count;
} my_cxt_t;
START_MY_CXT

typedef PerlIO* InputStream;
typedef PerlIO* OutputStream;

static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static char lent_bytes[] = "lent";

static void note(pTHX_ const char* event) { av_push(get_av("Probe::events", GV_ADD), newSVpv(event, 0)); }
static void note_leaving(pTHX_ void* event) { note(aTHX_ (const char*)event); }

static int get_doubled(pTHX_ SV* sv, MAGIC* mg) { sv_setiv(sv, 2 * SvIV(mg->mg_obj)); return 0; }
static int set_doubled(pTHX_ SV* sv, MAGIC* mg) {
  if (SvIV_nomg(sv) < 0) croak("negative");
  sv_setiv(mg->mg_obj, SvIV_nomg(sv));
  return 0;
}
static int free_label(pTHX_ SV* sv, MAGIC* mg) { note(aTHX_ mg->mg_ptr); return 0; }
static MGVTBL doubling = {get_doubled, set_doubled};
static MGVTBL labelling = {NULL, NULL, NULL, NULL, free_label};

static I32 capitalise_key(pTHX_ IV action, SV* hash) {
  MAGIC* mg = mg_find(hash, PERL_MAGIC_uvar);
  SV* key = get_sv("Probe::key", GV_ADD);
  sv_setsv(key, mg->mg_obj);
  *SvPV_force_nolen(key) &= ~32;
  mg->mg_obj = key;
  return 0;
}

MODULE = Probe PACKAGE = Probe
PROTOTYPES: DISABLE

BOOT:
{
  MY_CXT_INIT;
  MY_CXT.last_object = &PL_sv_undef;
  newCONSTSUB(gv_stashpvs("Probe", 0), "ANSWER", newSViv(42));
}

INCLUDE: scalars.xsh

INCLUDE: containers.xsh

INCLUDE: calls.xsh

INCLUDE: magic.xsh

INCLUDE: handles.xsh

INCLUDE: waits.xsh
