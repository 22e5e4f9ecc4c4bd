# A modifier tests first, except after `do`.
use v5.36;

my $n = 0;
print $n++ while $n < 3;
print $n-- until $n == 0;
print 'never' while $n;
do { print ' once' } while $n;
do { print ' ', ++$n } until $n == 2;
print ' if' if $n;
print ' unless' unless $n;
print " $_" for qw(a b);
print "\n";
