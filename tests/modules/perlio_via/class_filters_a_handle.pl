# expected output: from a run under perl
# A layer written in Perl sees reads and writes, and is flushed when its handle goes.
use v5.36;

package PerlIO::via::Shout {
    sub PUSHED ($class, @)            { bless {held => ''}, $class }
    sub FILL   ($self, $below)        { my $line = <$below>; defined $line ? lc $line : undef }
    sub WRITE  ($self, $text, $below) { $self->{held} .= uc $text; length $text }
    sub FLUSH  ($self, $below)        { print {$below} $self->{held} if length $self->{held}; $self->{held} = ''; 0 }
}

my $text = '';
{
    open my $out, '>:via(Shout)', \$text or die $!;
    print {$out} "one\n", "two\n";
}
print $text;
open my $in, '<:via(Shout)', \$text or die $!;
print <$in>;
