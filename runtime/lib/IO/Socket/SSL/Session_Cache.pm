package IO::Socket::SSL::Session_Cache;

# The tickets with which a client resumes sessions. When it is full, the one that has gone unused longest is dropped.
use v5.36;
use List::Util qw(reduce);

sub new ($class, $size) { return $size > 0 ? bless { size => $size, uses => 0, entries => {} }, $class : undef }

# A new ticket is empty until a server fills it.
sub ticket_for ($self, $key) {
    my $entries = $self->{entries};
    my $entry   = $entries->{$key} //= { ticket => IO::Socket::SSL::_new_ticket() };
    $entry->{last_use} = ++$self->{uses};
    if (keys %{$entries} > $self->{size}) {
        delete $entries->{ reduce { $entries->{$a}{last_use} < $entries->{$b}{last_use} ? $a : $b } keys %{$entries} };
    }
    return $entry->{ticket};
}

1;
