/* The version of Perl whose API this is. */
#ifndef PERL_VERSION
#define PERL_REVISION 5
#define PERL_VERSION 36
#define PERL_SUBVERSION 0
#define PERL_API_REVISION 5
#define PERL_API_VERSION 36
#define PERL_API_SUBVERSION 0
#define PERL_VERSION_STRING "5.36.0"
#define PERL_BCDVERSION 0x5036000
#endif

#if !defined(PERL_PATCHLEVEL_H_IMPLICIT) && !defined(SUBVERSION)
#define PATCHLEVEL PERL_VERSION
#define SUBVERSION PERL_SUBVERSION
static const char* const local_patches[] __attribute__((unused)) = {0, 0};
#endif
