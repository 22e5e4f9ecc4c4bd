# Freeing a long chain of references does not overflow the stack.
use v5.36;

sub Tail::DESTROY { say 'reached the tail' }
my $list = bless {}, 'Tail';
$list = $_ % 2 ? [$list] : {next => $list} for 1 .. 300_000;
undef $list;
say 'freed';
