# A failure leaves native code from a sort block, a tie or a builtin, with its line, and `local` is undone.
use v5.36;

our $depth = 0;
sub Refusing::TIESCALAR ($class) { return bless [], $class }
sub Refusing::FETCH     ($)      { die "refused\n" }
tie my $refusing, 'Refusing';

sub risky ($n) {
    local $depth = $depth + 1;
    my @sorted = sort { die "in sort\n" } $n == 1 ? ( 1, 2 ) : ();
    return $n == 2 ? $refusing + 1 : sqrt( $n - 4 );
}

my %errors;
for my $i ( 1 .. 40_000 ) {
    eval { risky( $i % 50 ); 1 } or ++$errors{$@};
}
print "$errors{$_} $_" for sort keys %errors;
say $depth;
