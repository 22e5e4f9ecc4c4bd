/* The first header that a module includes. Everything is in perl.h. */
#define EXT extern
#define EXTCONST extern const
#define dEXT
#define dEXTCONST const
#define INIT(value)
