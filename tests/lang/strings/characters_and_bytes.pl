# A string is a sequence of characters, however it is stored.
use v5.36;

my $narrow = "caf\xe9";
my $wide = $narrow;
utf8::upgrade($wide);
say join ' ', length $narrow, length $wide, $narrow eq $wide, utf8::is_utf8($narrow) ? 1 : 0, utf8::is_utf8($wide);
my %seen = ($narrow => 'same key');
say $seen{$wide};
my $joined = $narrow . "\x{263a}";
say sprintf '%vx', $joined;
utf8::encode($joined);
say sprintf '%vx', $joined;
utf8::decode($joined);
say length $joined;
say utf8::downgrade($joined, 1) ? 'downgraded' : 'too wide';
