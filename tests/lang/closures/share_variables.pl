# Closures made together share a variable, and those of another call have their own.
use v5.36;

sub account ($balance) { (sub ($amount) { $balance += $amount }, sub { $balance }) }
my ($deposit, $read) = account(10);
my (undef, $other) = account(99);
$deposit->(5) for 1, 2;
say $read->(), ' ', $other->();
my $late = 'before';
my $show = sub { $late };
$late = 'after';
say $show->();
