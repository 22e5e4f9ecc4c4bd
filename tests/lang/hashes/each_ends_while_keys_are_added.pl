# A loop of `each` ends even if it adds a key for each one that it visits.
use v5.36;
no warnings 'internal';

my %growing = map { $_ => 1 } 'a' .. 'e';
while ( my ($key) = each %growing ) { $growing{"x$key"} = 1 if length $key < 500 }
say scalar( keys %growing ) < 500 ? 'ended' : 'ran on';

my $visits = 0;
$visits++ while each %growing;
say $visits == keys %growing ? 'the next loop visits all' : 'some are missed';
