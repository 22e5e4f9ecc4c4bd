/* Handles: `perldoc perlapio`. A PerlIO is a FileHandle. */
#pragma once

#include "perl.h"

#define PERLIO_LAYERS 1
#ifndef PERLIO_NOT_STDIO
#define PERLIO_NOT_STDIO 0
#endif

#define IoIFP(io) (*skein_handle_cell(SKEIN_CELL(io), FALSE))
#define IoOFP(io) (*skein_handle_cell(SKEIN_CELL(io), TRUE))
#define IoTYPE(io) (*skein_handle_type(SKEIN_CELL(io)))
#define IoFLAGS(io) (*skein_handle_flags(SKEIN_CELL(io)))
#define IoLINES(io) (*skein_line_number(SKEIN_CELL(io)))
#define IoTYPE_RDONLY '<'
#define IoTYPE_WRONLY '>'
#define IoTYPE_RDWR '+'
#define IoTYPE_APPEND 'a'
#define IoTYPE_PIPE '|'
#define IoTYPE_STD '-'
#define IoTYPE_SOCKET 's'
#define IoTYPE_CLOSED ' '
#define IOf_FLUSH 4
#define IOf_UNTAINT 16

#define PerlIO_stdin() skein_standard_handle(0)
#define PerlIO_stdout() skein_standard_handle(1)
#define PerlIO_stderr() skein_standard_handle(2)
#define Perl_debug_log PerlIO_stderr()
#define Perl_error_log PerlIO_stderr()
#define PerlIO_exportFILE(handle, mode) PerlIO_findFILE(handle)
#define PerlIO_binmode(handle, type, mode, layers) \
  (PerlIO_apply_layers(handle, NULL, (layers) ? (layers) : ":raw") == 0)
#define PerlIO_rewind(handle) ((void)PerlIO_seek(handle, 0, SEEK_SET))
#define PerlIO_vprintf(handle, format, arguments) skein_print_formatted(handle, format, arguments)
#define PerlIO_has_base(handle) (!skein_never(handle))
#define PerlIO_has_cntptr PerlIO_has_base
#define PerlIO_canset_cnt PerlIO_has_base
#define PerlIO_fast_gets PerlIO_has_base
#define PerlIO_get_base PerlIO_get_ptr
#define PerlIO_get_bufsiz PerlIO_get_cnt
#define PerlIO_set_ptrcnt(handle, at, count) PerlIO_set_cnt(handle, count)
#define PerlIO_stdoutf(...) PerlIO_printf(PerlIO_stdout(), __VA_ARGS__)
#define PerlIO_debug(...) NOOP
#define PERL_FLUSHALL_FOR_CHILD PerlIO_flush(NULL)
#define STDCHAR char
#define do_open(gv, mode, size, is_raw, flags, permissions, handle) \
  do_openn(gv, mode, size, is_raw, flags, permissions, handle, NULL, 0)
#define Perl_do_open do_open

PERL_STATIC_INLINE int Perl_PerlIO_printf(PerlIO* handle, const char* format, ...) {
  int size;
  SKEIN_FORMATTING(size = PerlIO_vprintf(handle, format, arguments));
  return size;
}
#define PerlIO_printf Perl_PerlIO_printf
