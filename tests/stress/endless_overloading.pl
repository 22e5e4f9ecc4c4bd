# A conversion that always gives a new object to be converted is refused.
# case string => refuse /deep/
# case number => refuse /deep/
# case array => refuse /deep/
# case handle => refuse /deep/
# case pattern => refuse /deep/
use strict;
use warnings;

package Endless {
    sub new { return bless {}, __PACKAGE__ }
    use overload map({ $_ => \&new } qw("" 0+ @{} *{})), fallback => 1;
}

my $object = Endless->new;
my %cases  = (
    string  => sub { "$object" },
    number  => sub { $object + 1 },
    array   => sub { $object->[0] },
    handle  => sub { fileno $object },
    pattern => sub { 'a' =~ $object },
);
print $cases{ $ARGV[0] }->(), "\n";
