# A string eval sees any variable that is still alive, and is told of one that is not.
use v5.36;
local $SIG{__WARN__} = sub ($message) { print $message =~ s/ at .*//r };
my ( $scalar, @array ) = ( 'file', 1, 2 );
sub named ($source) { return eval $source }
say named('"$scalar @array"');

sub make () {
    my ( $kept, $lost, %table ) = ( 'kept', 'lost', key => 'value' );
    my $evaluate = sub ($source) { return eval $source if $kept };
    say $evaluate->('"$lost $table{key}"');
    return $evaluate;
}
my $evaluate = make();
say $evaluate->('$kept');
say $evaluate->('$lost') // 'undef';
say $evaluate->('$scalar');

sub nested () {
    my $inner = 'inner';
    return sub { sub { eval '$inner' }->() . ' ' . sub {$inner}->() };
}
say nested()->();
