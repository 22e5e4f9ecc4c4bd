# A cycle is a leak, and what a block frees again is not.
use v5.36;
use Test::LeakTrace qw(leaked_count leaked_refs);

sub tidy  { my @list = map { { id => $_ } } 1 .. 3; return }
sub leaky { my $node = bless {}, 'Node'; $node->{self} = $node; return }
tidy();
leaky();

say leaked_count { tidy() };
say leaked_count( \&leaky ) > 0 ? 'leaks' : 'clean';
say for grep { $_ eq 'Node' } map {ref} leaked_refs { leaky() };
