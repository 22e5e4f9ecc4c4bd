# `$x = $x . $y` takes linear time for package variables and elements too, and still warns and overloads as `.` does.
use v5.36;

our $text = q{};
my ($record, $piece) = ({ lines => [q{}] }, 'x' x 50);
for (1 .. 200_000) {
    $text = $text . $piece;
    $record->{lines}[0] = "$record->{lines}[0]$piece\n";
}
say length $text, q{ }, length $record->{lines}[0];

package Joined { use overload '.' => sub (@) {'joined'}, '.=' => sub (@) {'appended'} }
$text = bless [], 'Joined';
$text = $text . 'more';
say $text;

$SIG{__WARN__} = sub ($message) { say 'warned' if $message =~ /uninitialized/ };
$record->{new} = $record->{new} . 'first';
say $record->{new};
