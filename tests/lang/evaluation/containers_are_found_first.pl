# A reference is followed, and an element that is to be changed is chosen, before a later operand runs.
use v5.36;
my $old = my $current = [ 1, 2 ];
sub replace ($result) { $current = [ 7, 8 ]; return $result }
say $current->[ replace(1) ];
$current = $old;
$current->[0] += replace(10);
$current = $old;
unshift @$current, replace('front');
say "@$old / @$current";

my %cache;
sub forget () { %cache = (); return 'computed' }
my $entry = \$cache{key};
$cache{key} //= forget();
say $$entry;
say scalar keys %cache;

our $global = 'before';
sub change () { $global = 'after'; return 'key' }
$cache{ change() } = $global;
say $cache{key};
