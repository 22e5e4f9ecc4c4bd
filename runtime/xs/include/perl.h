/* Skein's C API for XS modules: the names of `perldoc perlapi`, on Skein's own objects.
 *
 * It is that of a perl without threads, so there is no context to pass. The functions are reached through a table that
 * the loader fills (skein/functions.h, which is generated from runtime/xs/api). The other headers in skein/ have the
 * macros, a file for each subject.
 */
#ifndef H_PERL
#define H_PERL 1
#define PERL_SKEIN 1
/* ppport.h would otherwise define its own versions, over perl's internals. */
#define _P_P_PORTABILITY_H_

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

/* Assertions are for a debugging perl. */
#if !defined(DEBUGGING) && !defined(NDEBUG)
#define NDEBUG 1
#endif

/* Modules count on perl.h for these. */
#include <arpa/inet.h>
#include <assert.h>
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <grp.h>
#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <netdb.h>
#include <netinet/in.h>
#include <pthread.h>
#include <pwd.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

#define PERL_PATCHLEVEL_H_IMPLICIT
#include "patchlevel.h"
#undef PERL_PATCHLEVEL_H_IMPLICIT

/* clang-format off */
#include "config.h"
#include "skein/portability.h"
#include "skein/cells.h"
#include "skein/shared.h"
#include "skein/functions.h"
#include "skein/library.h"
#include "skein/scalars.h"
#include "skein/strings.h"
#include "skein/containers.h"
#include "skein/globs.h"
#include "skein/magic.h"
#include "skein/stack.h"
#include "skein/scopes.h"
#include "skein/errors.h"
#include "skein/characters.h"
#include "skein/variables.h"
#include "skein/hosts.h"
#include "perlio.h"
/* clang-format on */

#endif
