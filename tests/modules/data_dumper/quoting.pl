# Numbers, strings and keys are quoted as perl's compiled dumper quotes them.
# library: 5.36
use v5.36;
use Data::Dumper;
use Scalar::Util qw(dualvar);
my $counted = '12';
my $sum     = $counted + 1;
my @values  = ( 1, '1', -1.5, 1e20, 1_234_567_890, 12_345_678_901, !!1, !!0, $counted, dualvar( 5, 'five' ), "it's \\", "\x{100}\$\n", v1.2 );
my %keys    = map { $_ => 0 } 'word', 'A::B', 'A::', '::A', 10, -3, '01', 12_345_678_901, 'two words', "\x{100}", q{};
for my $useqq ( 0, 1 ) {
    for my $quotekeys ( 0, 1 ) {
        say Data::Dumper->new( [ \@values, \%keys ] )->Indent(0)->Sortkeys(1)->Useqq($useqq)->Quotekeys($quotekeys)->Dump;
    }
}
