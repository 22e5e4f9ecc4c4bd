# Each of these has 2**40 ways to go wrong before it goes right.
use v5.36;

for my $choice ('a?', '(?:aa)?', '(?:a|)') {
    my $pattern = $choice x 40 . 'a' x 40;
    say +('a' x 40) =~ /^$pattern$/ ? 'match' : 'no match';
}
