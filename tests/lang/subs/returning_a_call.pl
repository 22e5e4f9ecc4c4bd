# `return f(...)` gives what f gives, in the context of the outermost caller.
use v5.36;

sub first_few ($count) { return ('a' .. 'c')[ 0 .. $count - 1 ] }
sub relay     ($count) { return first_few($count) }
sub in_a_list ($count) { return ('lost', do { return relay($count) }) }

for my $code (\&relay, \&in_a_list) {
    for my $count (0 .. 2) {
        $code->($count);
        say join q{,}, '<', $code->($count), '>', scalar($code->($count)) // 'undef';
    }
}
sub order { return relay(1) cmp 'a' || $b <=> $a }
say join q{,}, sort order 1 .. 3;
