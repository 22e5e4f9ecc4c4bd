# At the end of the program, no destructor finds that an object which it still holds has been destroyed.
use v5.36;

package Part {
    sub DESTROY ($self) {
        say 'found a destroyed part' if $self->{inner} && $self->{inner}[0] && $self->{inner}[0]{is_destroyed};
        $self->{is_destroyed} = 1;
    }
}
our @parts = map { bless {}, 'Part' } 0 .. 9;
my @order = (3, 8, 1, 6, 0, 9, 4, 2, 7, 5);
$parts[ $order[$_] ]{inner} = [ $parts[ $order[ $_ + 1 ] ] ] for 0 .. 8;
say 'ends';
