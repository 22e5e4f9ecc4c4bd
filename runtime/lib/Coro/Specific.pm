package Coro::Specific;

# A scalar with a value for each thread. The values are in %$Coro::current, which works before Coro is loaded too.
use v5.36;
no warnings 'once';

our $VERSION = '6.57';

my $made = 0;

sub new ($class) {
    tie(my $scalar, $class);
    return \$scalar;
}

sub TIESCALAR ($class)        { return bless \(my $key = $made++), $class }
sub FETCH     ($self)         { return $Coro::current->{_specific}{ ${$self} } }
sub STORE     ($self, $value) { return $Coro::current->{_specific}{ ${$self} } = $value }

1;
