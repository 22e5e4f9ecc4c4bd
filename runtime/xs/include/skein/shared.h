/* The structures and constants that both sides use. C++ includes this too, with SV and its kin as Skein's own classes.
 * A change to anything here or in cells.h needs a new SKEIN_ABI. */
#pragma once

#define SKEIN_ABI "Skein XS ABI 1."

typedef signed char I8;
typedef unsigned char U8;
typedef short I16;
typedef unsigned short U16;
typedef int I32;
typedef unsigned int U32;
typedef long I64;
typedef unsigned long U64;
typedef long IV;
typedef unsigned long UV;
typedef double NV;
typedef size_t STRLEN;
typedef U32 line_t;
typedef STRLEN __attribute__((aligned(4), may_alias)) skein_size_word;

/* The values of Kind, Tag and Referent::Flag that the macros test. */
enum { SKEIN_SCALAR = 2, SKEIN_ARRAY, SKEIN_HASH, SKEIN_CODE, SKEIN_GLOB, SKEIN_IO };
enum {
  SKEIN_UNDEF = 0,
  SKEIN_INT = 3,
  SKEIN_UINT,
  SKEIN_NUM,
  SKEIN_STRING = 8,
  SKEIN_BOX = 15,
  SKEIN_FIRST_REFERENCE = 17
};
enum {
  SKEIN_READ_ONLY = 1 << 8,
  SKEIN_MAGICAL = 1 << 9,
  SKEIN_WEAK = 1 << 14,
  SKEIN_LVALUE = 1 << 18,
  SKEIN_EXTENDED = 1 << 23
};
enum { SKEIN_PINNED = 1 << 21, SKEIN_STANDS_IN = 1 << 25 };
enum { SKEIN_IS_UTF8 = 1 << 8, SKEIN_LENT_STRING = 1 | 32 << 8 };

typedef enum {
  SVt_NULL,
  SVt_IV,
  SVt_NV,
  SVt_PV,
  SVt_INVLIST,
  SVt_PVIV,
  SVt_PVNV,
  SVt_PVMG,
  SVt_REGEXP,
  SVt_PVGV,
  SVt_PVLV,
  SVt_PVAV,
  SVt_PVHV,
  SVt_PVCV,
  SVt_PVFM,
  SVt_PVIO,
  SVt_PVOBJ,
  SVt_LAST
} svtype;

/* What SvFLAGS gives. They are worked out when they are asked for. */
#define SVTYPEMASK 0xFF
#define SVf_IOK 0x100
#define SVf_NOK 0x200
#define SVf_POK 0x400
#define SVf_ROK 0x800
#define SVp_IOK 0x1000
#define SVp_NOK 0x2000
#define SVp_POK 0x4000
#define SVpgv_GP 0x8000
#define SVf_PROTECT 0x10000
#define SVs_PADTMP 0x20000
#define SVs_PADMY 0
#define SVs_TEMP 0x80000
#define SVs_OBJECT 0x100000
#define SVs_GMG 0x200000
#define SVs_SMG 0x400000
#define SVs_RMG 0x800000
#define SVf_FAKE 0x1000000
#define SVf_OOK 0x2000000
#define SVf_READONLY 0x8000000
#define SVf_AMAGIC 0x10000000
#define SVf_UTF8 0x20000000
#define SVf_IVisUV 0x80000000
#define SVf_OK (SVf_IOK | SVf_NOK | SVf_POK | SVf_ROK | SVp_IOK | SVp_NOK | SVp_POK | SVpgv_GP)

/* For the functions whose names end in _flags. */
#define SV_IMMEDIATE_UNREF 1
#define SV_GMAGIC 2
#define SV_COW_DROP_PV 4
#define SV_NOSTEAL 16
#define SV_CONST_RETURN 32
#define SV_MUTABLE_RETURN 64
#define SV_SMAGIC 128
#define SV_HAS_TRAILING_NUL 256
#define SV_COW_SHARED_HASH_KEYS 512
#define SV_COW_OTHER_PVS 1024
#define SV_UNDEF_RETURNS_NULL 2048
#define SV_FORCE_UTF8_UPGRADE 4096
#define SV_SKIP_OVERLOAD 8192
#define SV_CATBYTES 16384
#define SV_CATUTF8 32768

#define G_VOID 1
#define G_SCALAR 2
#define G_LIST 3
#define G_ARRAY G_LIST
#define G_WANT 3
#define G_DISCARD 4
#define G_EVAL 8
#define G_NOARGS 16
#define G_KEEPERR 32
#define G_NODEBUG 64
#define G_METHOD 128
#define G_METHOD_NAMED 4096
#define G_RETHROW 8192

#define GV_ADD 1
#define GV_ADDMULTI 2
#define GV_ADDWARN 4
#define GV_NOINIT 16
#define GV_NOADD_NOINIT 32
#define GV_NOEXPAND 64
#define GV_NOTQUAL 128
#define GV_AUTOLOAD 256
#define GV_CROAK 512
#define GV_NO_SVGMAGIC 2048
#define GV_SUPER 4096

#define HVhek_UTF8 1
#define HV_DISABLE_UVAR_XKEY 1
#define HV_FETCH_ISSTORE 4
#define HV_FETCH_ISEXISTS 8
#define HV_FETCH_LVALUE 16
#define HV_FETCH_JUST_SV 32
#define HV_DELETE 64
#define HV_FETCH_EMPTY_HE 128
#define HEf_SVKEY (-2)

#define PERL_LOADMOD_DENY 1
#define PERL_LOADMOD_NOIMPORT 2

#define IS_NUMBER_IN_UV 1
#define IS_NUMBER_GREATER_THAN_UV_MAX 2
#define IS_NUMBER_NOT_INT 4
#define IS_NUMBER_NEG 8
#define IS_NUMBER_INFINITY 16
#define IS_NUMBER_NAN 32
#define IS_NUMBER_TRAILING 64
#define PERL_SCAN_ALLOW_UNDERSCORES 1
#define PERL_SCAN_DISALLOW_PREFIX 2
#define PERL_SCAN_GREATER_THAN_UV_MAX 2
#define PERL_SCAN_SILENT_ILLDIGIT 8
#define PERL_SCAN_TRAILING 16

#define UTF8_DISALLOW_SURROGATE 0x20
#define UTF8_DISALLOW_NONCHAR 0x80
#define UTF8_DISALLOW_SUPER 0x200
#define UTF8_DISALLOW_PERL_EXTENDED 0x800
#define UTF8_CHECK_ONLY 0x2000
#define UTF8_ALLOW_EMPTY 1
#define UTF8_ALLOW_CONTINUATION 2
#define UTF8_ALLOW_NON_CONTINUATION 4
#define UTF8_ALLOW_SHORT 8
#define UTF8_ALLOW_LONG 16
#define UTF8_ALLOW_ANY 0x1F

#define PERL_PV_ESCAPE_QUOTE 1
#define PERL_PV_PRETTY_QUOTE 1
#define PERL_PV_PRETTY_ELLIPSES 2
#define PERL_PV_PRETTY_LTGT 4
#define PERL_PV_ESCAPE_UNI 0x100
#define PERL_PV_ESCAPE_UNI_DETECT 0x200
#define PERL_PV_ESCAPE_NONASCII 0x400
#define PERL_PV_ESCAPE_ALL 0x1000
#define PERL_PV_ESCAPE_NOBACKSLASH 0x2000
#define PERL_PV_ESCAPE_NOCLEAR 0x4000
#define PERL_PV_PRETTY_NOCLEAR 0x4000
#define PERL_PV_PRETTY_DUMP (PERL_PV_PRETTY_ELLIPSES | PERL_PV_PRETTY_QUOTE)
#define UNI_DISPLAY_ISPRINT 1
#define UNI_DISPLAY_BACKSLASH 2
#define UNI_DISPLAY_QQ (UNI_DISPLAY_ISPRINT | UNI_DISPLAY_BACKSLASH)
#define UNI_DISPLAY_REGEX UNI_DISPLAY_QQ

#define AMGf_noright 1
#define AMGf_noleft 2
#define AMGf_assign 4
#define AMGf_unary 8

/* A String. One whose header is zero is a loose key, which holds a scalar instead. */
typedef struct hek {
  U32 skein_count, skein_header;
  union {
    char* bytes;
    SV* sv;
  } skein_key;
  U32 skein_capacity, skein_size, skein_hash;
} HEK;

/* A Hash::Entry, or a loose entry: one of a tied hash, or one that the module has made. */
typedef struct he {
  HEK* hent_hek;
  SV* skein_value;
  U8 skein_tag;
  U32 skein_hash;
} HE;

typedef union any {
  void* any_ptr;
  SV* any_sv;
  SV** any_svp;
  GV* any_gv;
  AV* any_av;
  HV* any_hv;
  char* any_pv;
  I32 any_i32;
  U32 any_u32;
  IV any_iv;
  UV any_uv;
  long any_long;
  bool any_bool;
  void (*any_dptr)(void*);
  void (*any_dxptr)(void*);
} ANY;

typedef void (*XSUBADDR_t)(CV*);
typedef void (*DESTRUCTORFUNC_t)(void*);
typedef void (*DESTRUCTORFUNC_NOCONTEXT_t)(void*);
typedef I32 (*SVCOMPARE_t)(SV*, SV*);

typedef struct clone_params CLONE_PARAMS;
typedef struct magic MAGIC;
typedef struct mgvtbl {
  int (*svt_get)(SV*, MAGIC*);
  int (*svt_set)(SV*, MAGIC*);
  U32 (*svt_len)(SV*, MAGIC*);
  int (*svt_clear)(SV*, MAGIC*);
  int (*svt_free)(SV*, MAGIC*);
  int (*svt_copy)(SV*, MAGIC*, SV*, const char*, I32);
  int (*svt_dup)(MAGIC*, CLONE_PARAMS*);
  int (*svt_local)(SV*, MAGIC*);
} MGVTBL;

struct magic {
  MAGIC* mg_moremagic;
  MGVTBL* mg_virtual;
  U16 mg_private;
  char mg_type;
  U8 mg_flags;
  ssize_t mg_len;
  SV* mg_obj;
  char* mg_ptr;
};

struct ufuncs {
  I32 (*uf_val)(IV, SV*);
  I32 (*uf_set)(IV, SV*);
  IV uf_index;
};

#define MGf_REFCOUNTED 2
#define MGf_COPY 8
#define MGf_DUP 16
#define MGf_LOCAL 32
#define PERL_MAGIC_ext '~'
#define PERL_MAGIC_tied 'P'
#define PERL_MAGIC_tiedelem 'p'
#define PERL_MAGIC_tiedscalar 'q'
#define PERL_MAGIC_uvar 'U'
#define PERL_MAGIC_vstring 'V'

/* An array while C indexes it. */
struct skein_vector {
  SV** items;
  ssize_t fill, max;
};

/* A statement. Of its warnings, C can only turn them all off. */
#define pWARN_STD NULL
#define pWARN_NONE ((void*)1)
typedef struct cop {
  U8 op_private;
  void* cop_warnings;
  line_t cop_line;
  U32 cop_hints;
  const char* cop_file;
  HV* cop_stash;
  HV* skein_hints;
} COP;

/* One level of `caller`. */
enum { CXt_NULL, CXt_SUB = 9, CXt_FORMAT, CXt_EVAL };
typedef struct context {
  U8 cx_type;
  COP* blk_oldcop;
  struct {
    CV* cv;
  } blk_sub;
} PERL_CONTEXT;

enum { PERLSI_MAIN = 1 };
typedef struct stackinfo {
  PERL_CONTEXT* si_cxstack;
  I32 si_cxix, si_type;
  struct stackinfo* si_prev;
} PERL_SI;

/* The names of a sub's variables. Their values cannot be reached. */
typedef struct padname {
  const char* skein_name;
} PADNAME;
typedef struct padnamelist {
  PADNAME** skein_names;
  ssize_t skein_last;
} PADNAMELIST, PADLIST;

/* Where a failure in an API function jumps to. */
struct skein_landing {
  jmp_buf buffer;
  struct skein_landing* outer;
};

struct skein_stack {
  SV **sp, **base, **max;
  I32 multicall_gimme;
};

/* Modules assign to SvFLAGS, SvREFCNT, SvPVX and SvLEN, which are worked out here, not stored. So C is given the
 * address of a copy, and a change to that is carried out at its next call of the API. There are enough for one
 * expression. A scalar is looked at again only if its copy has changed, and so still exists. */
enum { SKEIN_FLAGS_FIELD, SKEIN_COUNT_FIELD, SKEIN_BUFFER_FIELD, SKEIN_FOREIGN_BUFFER_FIELD, SKEIN_CAPACITY_FIELD };
enum { SKEIN_FIELD_COPIES = 4 };
struct skein_fields {
  UV given[SKEIN_FIELD_COPIES], current[SKEIN_FIELD_COPIES];
  SV* owner[SKEIN_FIELD_COPIES];
  U8 field[SKEIN_FIELD_COPIES];
  U32 count;
};

static __inline__ void* skein_copy_field(struct skein_fields* fields, SV* owner, U8 field, UV value) {
  const U32 at = fields->count % SKEIN_FIELD_COPIES;
  if (fields->count++ == 0) {
    __builtin_memset(fields->given, 0, sizeof fields->given);
    __builtin_memset(fields->current, 0, sizeof fields->current);
  }
  fields->owner[at] = owner;
  fields->field[at] = field;
  fields->given[at] = fields->current[at] = value;
  return &fields->current[at];
}

static __inline__ bool skein_has_changed_field(const struct skein_fields* fields) {
  const UV *given = fields->given, *current = fields->current;
  return fields->count &&
         ((given[0] ^ current[0]) | (given[1] ^ current[1]) | (given[2] ^ current[2]) | (given[3] ^ current[3]));
}

/* The registers of one call of C code. */
struct skein_frame {
  struct skein_stack stack;
  I32 *mark, *marks_end;
  struct skein_landing* landing;
  U8 gimme;
  struct skein_fields fields;
};

/* Perl's globals that mean nothing to Skein, but that modules use as their own. */
struct skein_scratch {
  STRLEN na, no_size;
  U32 generation;
  SV* sv;
  GV *first_gv, *second_gv;
  HE entry;
  long class_changes;
  bool is_tainted, has_seeded, uses_safe_putenv;
};

/* What the loader fills in, in each copy of a shared object. The table of functions follows. */
#define SKEIN_LINK_MEMBERS                                        \
  const char* abi;                                                \
  const char* names; /* Of the functions, with spaces between. */ \
  struct skein_frame** frame;                                     \
  SV *undef, *yes, *no, *zero;                                    \
  struct skein_scratch* scratch;
