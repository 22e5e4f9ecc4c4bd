// This folder runs compiled (XS) modules: docs/compiled.md says what that gives users.
//
// include/ has the headers that a module is built against, and api/ the functions behind them, a file for each chapter
// of perlapi. An `SV*` is a Referent, with no proxy. Start with activation.hpp (one call of C code), then annex.hpp and
// values.hpp (a scalar as C sees it). waits/ parks a thread inside a C library, and loading/ finds and links an object.
#pragma once

#include <setjmp.h>
#include <sys/types.h>

#include <cstdarg>
#include <cstdio>

#include "vm/object/code.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/io.hpp"
#include "vm/object/stash.hpp"

// Marks a function of the C API, for scripts/xs_headers.py. Unless it is noexcept, it may fail or run Perl.
#define XS_API

namespace skein {
class FileHandle;
}

namespace skein::xs {

using SV = Referent;
using AV = Array;
using HV = Hash;
using CV = Code;
using GV = Referent;  // A glob, or a scalar that holds one.
using IO = Io;
using PerlIO = FileHandle;

#include "runtime/xs/include/skein/shared.h"

}  // namespace skein::xs
