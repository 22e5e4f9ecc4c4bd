# A method is called on an object or a class, by name, by variable or by reference.
use v5.36;
use Scalar::Util qw(blessed reftype);

package Counter {
    sub new ($class, %fields) { bless {count => 0, %fields}, ref $class || $class }
    sub add ($self, $n = 1) { $self->{count} += $n; $self }
    sub count ($self) { $self->{count} }
}
my ($class, $name, $code) = ('Counter', 'add', \&Counter::add);
my $counter = $class->new(count => 1);
say $counter->add->add(2)->$name(3)->$code(4)->Counter::add(5)->count;
say join ' ', ref $counter, blessed $counter, reftype $counter, $counter->new->count, Counter::->new->count;
say "$counter" =~ /^Counter=HASH\(0x[0-9a-f]+\)$/ ? 'prints its class' : "$counter";
say ref bless $counter, 'Other';
