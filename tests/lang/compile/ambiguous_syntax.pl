# The same character starts a term or an operator depending on what came before.
use v5.36;

my ($n, %hash) = (12, y => 1, s => 2, q => 3);
say $n / 2 / 3, ' ', $n % 5, ' ', $n <2 ? 'less' : 'more', ' ', $n x2;
say join ',', split /1/, 212;
say $hash{y} + $hash{s} + $hash{ q };
say ref sub { +{a => 1} }->(), ' ', ref sub { {a => 1} }->(), ' ', sub { {; 'block' } }->();
say((1 + 2) * 3);
say 1 . 5, ' ', 1.5, ' ', 1 .. 3;

=pod

say 'documentation';

=cut

say __FILE__, ' ', __LINE__;
