# expected output: from a run under perl
# A layer with an OPEN method needs no file below it.
use v5.36;

package PerlIO::via::Countdown {
    sub PUSHED ($class, @)       { return bless {}, $class }
    sub OPEN   ($self, $from, @) { $self->{left} = $from; return $from > 0 }
    sub FILL   ($self, @)        { return $self->{left} ? $self->{left}-- . "\n" : undef }
}

open my $numbers, '<:via(Countdown)', 3 or die $!;
print <$numbers>;
say open(my $none, '<:via(Countdown)', 0) ? 'opened' : 'refused';
