# Warnings about character classes that are probably not what was meant.
use v5.36;
no warnings 'experimental::re_strict';

local $SIG{__WARN__} = sub ($message) { print $message =~ s/ at \S+ line \d+[.]$//r };
my @compiled = map { qr/$_/ } '[[:digit]]', '[[:dgit:x]', '[[;upper;]]', '[:blank]', '[[:alpha:]x]';

use re 'strict';
@compiled = map { qr/$_/ } '[A-z]', '[\x41]', '[\N{U+00}-\x01]', '[a-f]';
