# try differs from eval: return and loop controls pass through it, and `$@` is left alone.
use v5.36;
use feature 'try';
no warnings 'experimental::try';

sub attempt ($code) {
    try { return 'got ' . $code->() }
    catch ($error) { return "caught $error" }
    finally { print 'finally, ' }
}
local $@ = 'untouched';
say attempt(sub { 1 });
print attempt(sub { die "failure\n" });
say $@;
for my $n (1 .. 3) {
    try { next if $n == 1; die "round $n\n" }
    catch ($error) { print $error; last }
}
say do { try { die "x\n" } catch ($error) { 'value of catch' } };
