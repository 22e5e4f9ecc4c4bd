# Named parameters come in any order after the positional ones, and what is left goes to a slurpy one.
use v5.44;
no warnings 'experimental::signature_named_parameters';
sub draw ( $shape, :$x, :$y = $x + 1, :$ink //= 'black', :$size ||= 1 ) { join '|', $shape, $x, $y // 'undef', $ink, $size }
sub rest ( :$first, @others ) {"$first (@others)"}
sub keyed ( :$first = 0, %others ) { join ',', $first, %others }
say draw( 'dot', x => 1 );
say draw( 'dot', size => 0, ink => undef, y => undef, x => 1, x => 2 );
say rest( a => 1, first => 2, a => 3, 'odd' );
say keyed( other => 1 );
for my $arguments ( ['dot'], [ 'dot', x => 1, z => 2, w => 3 ], [ 'dot', 'x' ], [] ) { eval { draw(@$arguments) }; print $@ }
say eval "sub ($_) { }" // $@ =~ s/ at .*//sr for ':$a, $b', '$a = 1, :$b', '@a, :$b', ':$';
