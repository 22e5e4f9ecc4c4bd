# A variable with no value is the empty file name; only undef itself asks for a temporary file.
use v5.36;

local $SIG{__WARN__} = sub { print $_[0] =~ s/ at .*//r };
my $name;
say open( my $missing, '<', $name ) ? 'opened' : 'failed';
say $!{ENOENT}                      ? 'ENOENT' : 0 + $!;
my $line = <$missing>;
say $!{ENOENT}                         ? 'still ENOENT' : 0 + $!;
say open( my $temporary, '+>', undef ) ? 'opened'       : 'failed';
