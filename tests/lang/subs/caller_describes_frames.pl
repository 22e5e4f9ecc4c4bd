# caller gives the package, place, sub and context of each call.
use v5.36;

package Inner {
    sub trace {
        for (my $depth = 0; my @frame = caller $depth; $depth++) {
            say join ' ', @frame[0 .. 3], $frame[5] ? 'list' : defined $frame[5] ? 'scalar' : 'void';
        }
    }
    sub enter { my @result = eval { trace() } }
}
my $anonymous = sub { scalar Inner::enter() };
$anonymous->();
say caller() // 'no caller at the top';
