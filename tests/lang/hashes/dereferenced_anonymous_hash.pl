# A brace straight after %{ or ${ starts a hash, whatever its first key is.
use v5.36;

my $key = 'name';
say keys %{ { $key => undef } };
say ${ { lc $key => 2 } }{name};
