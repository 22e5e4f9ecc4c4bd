use v5.36;
use List::Util qw(first);
use Skein::Worker;
use constant SIDES => 4;    ## no critic (ProhibitConstantPragma) -- a constant must cross too

package Shape {
    use overload q{""} => sub ($self, @) { 'a ' . ref $self };
    sub new ($class, $size) { return bless {size => $size}, $class }
}

package Square {
    our @ISA = ('Shape');
    sub area ($self) { return $self->{size}**2 }
}

package Secret {
    sub word ($) { return 'hidden' }
}

our %unit = (name => 'cm');
my @sizes = (2, 3);
my $total = 10;
sub add ($amount)    { return $total += $amount }
sub factorial ($top) { return $top < 2 ? 1 : $top * factorial($top - 1) }
my sub twice ($number) { return 2 * $number }

my $worker = Skein::Worker->new(
    sub ($, $object, $callback) {
        add(Square->new($_)->area) for @sizes;
        my $half = do { use integer; 7 / 2 };
        return ("$total $unit{name}", factorial(SIDES), twice(first { $_ > 2 } @sizes), q{} . Square->new(1),
            $object->word, $callback->(), $half, __LINE__);
    },
    bless({}, 'Secret'), sub { "sizes @sizes" },
);
say for $worker->join;
say "the parent's total is still $total";
