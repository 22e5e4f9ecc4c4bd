# sum, max and their kind, with plain numbers and with overloading.
# expected output: perl 5.36
use strict;
use warnings;
use List::Util qw(sum sum0 product min max minstr maxstr);

package Metres {
    use overload '+' => sub { bless [ $_[0][0] + ( ref $_[1] ? $_[1][0] : $_[1] ) ], 'Metres' }, '0+' => sub { $_[0][0] },
        q{""} => sub {"$_[0][0]m"}, fallback => 1;
}

print join( q{ }, sum( 1 .. 10 ), sum( 1, 2.5, '3' ), sum() // 'undef', sum0(), product(), product( 1 .. 25 ) ), "\n";
print sum( 1 << 62, 1 ), q{ }, sum( 1 << 62, 1 << 62, 1 << 62 ), "\n";
print join( q{ }, min( 3, '1.0', 2 ), max( 3, 10, 9.5 ), minstr(qw(b a c)), maxstr( 9, 10 ) ), "\n";
my @lengths = map { bless [$_], 'Metres' } 4, 7;
print sum( 1, @lengths ), q{ }, max( 5, @lengths ), "\n";
