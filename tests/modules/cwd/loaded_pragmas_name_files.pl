# `%INC` names a file for each of perl's own modules, so a program can resolve every entry and load them again.
use v5.36;
use Config;
use Cwd      qw(abs_path);
use XSLoader ();

$_ = abs_path($_) for values %INC;
say "$_ ", -f $INC{$_} ? 'is a file' : 'is missing' for qw(strict.pm warnings.pm Config.pm XSLoader.pm);
say eval 'use warnings; use strict; "loaded again"' // $@;
