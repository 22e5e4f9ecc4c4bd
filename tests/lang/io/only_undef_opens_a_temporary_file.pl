# Only undef itself, or an alias of it, opens a temporary file. Anything else with no value is the empty name.
use strict;
use warnings;
no warnings qw(uninitialized);
my ( $name, %options );
$options{file} = undef;
sub outcome  { return $_[0] ? 'opened' : 'failed' }
sub indexed  { return open my $handle, '+>', $_[0] }
sub whole    { return open my $handle, shift, @_ }
sub shifted  { return open my $handle, '+>', shift }
sub no_name  { return $name }
for my $mode (qw(< > >> +< +> +>>)) {
    print join( q{ },
        $mode,
        outcome( open my $first,  $mode, undef ),
        outcome( open my $second, $mode, $name ),
        outcome( open my $third,  $mode, $options{file} ),
        outcome( open my $fourth, $mode, no_name() ) ),
        "\n";
}
print outcome( indexed(undef) ),       q{ }, outcome( indexed($name) ),       "\n";
print outcome( whole( '+>', undef ) ), q{ }, outcome( whole( '+>', $name ) ), "\n";
print outcome( open my $handle, '+>', $name ? $name : undef ), "\n";
print outcome( open my $other, '+>', $options{missing} ), q{ }, outcome( indexed( $options{missing} ) ), "\n";
print outcome( shifted(undef) ), q{ }, outcome( shifted($name) ), "\n";
