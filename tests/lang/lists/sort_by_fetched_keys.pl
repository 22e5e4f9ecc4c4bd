# Comparators that are a chain of <=> and cmp on parts of $a and $b order as any other does, whatever the keys hold.
use v5.36;
no warnings qw(numeric uninitialized);

package Backwards { use overload '<=>' => sub ($x, $y, $) { $$y <=> $$x }, '""' => sub ($x, @) {$$x} }

my @names = ('same prefix b', 'same prefix a', q{}, "a\0", 'a', "caf\xE9", "caf\x{100}", 10, 9, 1.5, 'Z', 'z', 'same prefix');
my @rows  = map { { id => $_, name => $names[$_], size => (-1)**$_ * ($_ % 3), pair => [ $_ % 2, "$_" ] } } 0 .. $#names;
our %rank = map { $_ => $_ * 7 % 5 } 0 .. $#names;
sub ids (@sorted) { return join q{ }, map { $_->{id} } @sorted }

say ids sort { $a->{size} <=> $b->{size} } @rows;
say ids sort { $b->{name} cmp $a->{name} } @rows;
say ids sort { $b->{name} cmp $a->{name} } grep { $_->{id} != 6 } @rows;
say ids sort { $a->{pair}[0] <=> $b->{pair}[0] or length $b->{name} <=> length $a->{name} or $b->{pair}[-1] <=> $a->{pair}[-1] } @rows;
say ids sort { $a->{name} <=> $b->{name} || $a->{missing} cmp $b->{missing} || $b->{id} <=> $a->{id} } @rows;
say join q{ }, sort { $rank{$b} <=> $rank{$a} or $a cmp $b } 0 .. $#names;
say join q{ }, sort { $a <=> $b } 9007199254740993, 9007199254740992, -0.5, 0, 1 .. 10;
say join q{ }, sort { $a->[0] <=> $b->[0] } map { my $n = $_; bless [ bless \$n, 'Backwards' ], 'Row' } 1 .. 13;

package Row { use overload '""' => sub ($row, @) {"$row->[0]"} }
