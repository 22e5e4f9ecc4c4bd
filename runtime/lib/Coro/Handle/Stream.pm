package Coro::Handle::Stream;

# What a Coro::Handle is tied to: a non-blocking handle, a timeout, and what has been read but not yet asked for.
use v5.36;
use Coro  ();
use Errno qw(EAGAIN EINTR);

my $block_size = 65_536;

sub TIEHANDLE ($class, %fields) { return bless { %fields, buffer => q{} }, $class }

# False on a timeout, or if the handle is closed.
sub await ($self, $direction) {
    my $descriptor = fileno $self->{handle} // return 0;
    return Coro::_await($self->{timeout}, $descriptor, $direction);
}

# Calls $operation until it gives something defined, fails for good, or times out.
sub retry ($self, $direction, $operation) {
    my $result;
    until (defined($result = $operation->())) {
        last if $! != EAGAIN && $! != EINTR;
        last if !$self->await($direction);
    }
    return $result;
}

# How many bytes it has added to the buffer: 0 at the end, undef on an error or a timeout.
sub fill ($self, $size = $block_size) {
    return $self->retry(read => sub { sysread $self->{handle}, $self->{buffer}, $size, length $self->{buffer} });
}

sub take ($self, $length) { return substr $self->{buffer}, 0, $length, q{} }

# One line in any context. At the end, an error or a timeout, it gives what there is.
sub READLINE ($self, $terminator = $/) {
    my ($searched, $is_paragraph) = (0, defined $terminator && !length $terminator);
    $terminator = "\n\n" if $is_paragraph;
    while (1) {
        $self->{buffer} =~ s/\A\n+// if $is_paragraph;
        if (length $terminator) {
            my $position = index $self->{buffer}, $terminator, $searched;
            return $self->take($position + length $terminator) if $position >= 0;
            $searched = length($self->{buffer}) - length $terminator;
        }
        last if !$self->fill;
    }
    return length $self->{buffer} ? $self->take(length $self->{buffer}) : undef;
}

# Waits for the whole length, unless the handle is `partial`.
sub READ {
    my ($self, $target, $length, $offset) = ($_[0], \$_[1], $_[2], $_[3] // 0);
    my ($enough, $count) = ($self->{partial} && $length ? 1 : $length, 1);
    $count = $self->fill($length - length $self->{buffer}) while $count && length $self->{buffer} < $enough;
    return undef if !defined $count && !length $self->{buffer};
    my $data = $self->take($length);
    ${$target} //= q{};
    ${$target} .= "\0" x ($offset - length ${$target}) if $offset > length ${$target};
    substr ${$target}, $offset, length ${$target}, $data;
    return length $data;
}

sub GETC ($self) {
    my $character;
    return $self->READ($character, 1) ? $character : undef;
}

sub EOF ($self, @) { return !length $self->{buffer} && !$self->fill }

# How many bytes were written before any error or timeout; undef if that left none.
sub WRITE ($self, $data, $length = undef, $offset = 0) {
    $data = substr $data, $offset // 0, $length // length $data;
    my $written = 0;
    while ($written < length $data) {
        $written += $self->retry(write => sub { syswrite $self->{handle}, $data, length $data, $written })
            // return $written || undef;
    }
    return $written;
}

sub PRINT  ($self, @items)          { return $self->WRITE(join q{}, @items) }
sub PRINTF ($self, $format, @items) { return $self->WRITE(sprintf $format, @items) }
sub FILENO ($self)                  { return fileno $self->{handle} }
sub BINMODE ($self, @layer)         { return @layer ? binmode $self->{handle}, $layer[0] : binmode $self->{handle} }

sub CLOSE ($self) {
    $self->{buffer} = q{};
    return close $self->{handle};
}

1;
