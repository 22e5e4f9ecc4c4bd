# A tied variable sees each read and each store, and tells `+=` from `=`.
use v5.36;

package Logged {
    sub TIESCALAR ($class) { bless \(my $value = 1), $class }
    sub FETCH ($self) { print 'fetch '; $$self }
    sub STORE ($self, $value) { print "store($value) "; $$self = $value }
}
tie my $n, 'Logged';
$n = 5;
$n = $n + 1;
$n += 2;
my $copy = $n;
say $copy;
