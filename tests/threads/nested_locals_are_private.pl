# However many times a thread has localized one variable, others see none of it, and each level gets its own back.
use v5.36;
use Skein;
our ( $depth, %option, @path ) = (0);
my %seen;

sub walk ($name) {
    local $depth         = $depth + 1;
    local $option{owner} = $name;
    local @path          = ( @path, $depth );
    my $before = "$depth $option{owner} @path";
    yield;
    walk($name) if $depth < 40;
    yield;
    return $before eq "$depth $option{owner} @path" ? 'kept' : die "lost $before\n";
}
my @threads = map { spawn { walk(shift) } $_ } qw(one two);
for ( 1 .. 100 ) {
    $seen{ join '/', $depth, keys %option, @path } = 1;
    yield;
}
say for map( { $_->join } @threads ), keys %seen;
