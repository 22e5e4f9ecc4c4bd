# Every way of copying keeps values, sharing, cycles, classes, weakness and ties.
use v5.36;
use Scalar::Util qw(isweak weaken);
use Storable     qw(dclone freeze nfreeze thaw);
use Tie::Hash;

tie my %tied, 'Tie::StdHash';
$tied{key} = 'behind a tie';
my $shared = [ 1, -300, 2**40, 1.5, "\x{263a}", undef ];
my $data   = bless { first => $shared, second => $shared, element => \$shared->[1], tied => \%tied, pattern => qr/a+/i }, 'Box';
weaken( $data->{self} = $data );

for my $copy ( dclone($data), thaw( freeze($data) ), thaw( nfreeze($data) ) ) {
    say join q{ }, ref $copy, map { sprintf '%vx', $_ // 'u' } $copy->{first}->@*;
    say 'shared'  if $copy->{first} == $copy->{second} && $copy->{first} != $shared;
    say 'element' if $copy->{element} == \$copy->{first}[1];
    say 'weak'    if isweak( $copy->{self} ) && $copy->{self} == $copy;
    say ref tied $copy->{tied}->%*, ": $copy->{tied}{key}";
    say 'matches' if 'AA' =~ $copy->{pattern};
}
