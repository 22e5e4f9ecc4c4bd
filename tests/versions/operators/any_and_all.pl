# `any` and `all` stop at the first item that settles them, alias $_, and make no frame.
use v5.42;
use feature qw(keyword_any keyword_all);
no warnings qw(experimental::keyword_any experimental::keyword_all);
my @tried;
say 'some are even' if any { push @tried, $_; $_ % 2 == 0 } 1 .. 5;
say 'not all small' if !all { push @tried, $_; $_ < 2 } 1 .. 5;
say "@tried";
say join '|', 'a', ( any {1} () ), ( all {0} () ), any( { my $copy = $_; $copy } 0, 7, 8 ), 'z';
my @numbers = ( 1, 2, 3 );
my $found   = any { ++$_ > 2 } @numbers;
say "@numbers $found";
sub first_word { any { return $1 if /(\w+)/; 0 } @_ }
say first_word( '', '- two', 'three' );
local $_ = 'kept';
say( ( all { any { $_ == 1 } @$_ } [ 0, 1 ], [1] ) . $_ );
