/* Skein's objects as C sees them, for the macros that need no call. runtime/xs/loading/link.cpp checks the layout. */
#pragma once

/* Any referent. The last three members are a scalar's alone. */
struct sv {
  uint32_t sv_refcnt;
  uint32_t skein_header; /* Its kind in the low byte, and then its flags. */
  struct sv* skein_class;
  union {
    long iv;
    double nv;
    struct sv* rv;
    struct hek* string;
  } skein_value;
  unsigned char skein_tag;
};

struct skein_array {
  uint32_t skein_referent[4], skein_each_position, size, skein_capacity, skein_front;
  struct skein_slot {
    struct sv* element;
    unsigned char tag;
  }* slots;
};

typedef struct sv SV, AV, HV, CV, GV, IO, REGEXP;
typedef struct skein_handle PerlIO;

/* A macro that gives a value has parentheses round it, since modules write `if SvROK(sv)`. */
#define SKEIN_FRAME (*skein_link.frame)
#define SKEIN_KIND(sv) ((sv)->skein_header & 0xFF)
#define SKEIN_CELL(sv) ((SV*)(sv))
#define MUTABLE_PTR(pointer) ((void*)(pointer))
#define MUTABLE_SV SKEIN_CELL
#define MUTABLE_AV SKEIN_CELL
#define MUTABLE_HV SKEIN_CELL
#define MUTABLE_CV SKEIN_CELL
#define MUTABLE_GV SKEIN_CELL
#define MUTABLE_IO SKEIN_CELL
