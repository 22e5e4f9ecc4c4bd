# `use v5.40` imports the stable functions, which no longer warn, and neither do try/catch and `for my (...)`.
use v5.40;
local $SIG{__WARN__} = sub ($text) { print "warning: $text" };
say join '|', true, false, ceil(1.5), trim(' a '), reftype( [] ), is_tainted($0);
try { die "caught\n" } catch ($error) { print $error }
for my ( $index, $item ) ( indexed 'a' ) { say "$index $item" }
say main->can('trim') ? 'in the package' : 'lexical';
say eval 'builtin::stringify(12)';
no warnings 'experimental::builtin';
say builtin::inf, ' ', builtin::nan;
say builtin::load_module('integer'), ' ', exists $INC{'integer.pm'};
say eval { builtin::load_module('print "run"; strict') } // $@ =~ s/ in \@INC.*//sr;
