# JSON::PP: encoding and decoding nested records.
use v5.36;
use JSON::PP;

my $json    = JSON::PP->new->canonical->utf8;
my @records = map {
    { id => $_, name => "user \"$_\" caf\x{e9}", score => $_ / 8, tags => [ map {"tag$_"} 1 .. $_ % 6 ], home => { zip => "0$_", near => undef } }
} 1 .. 400;
my $sum = 0;
for (1 .. 8) {
    my $text = $json->encode(\@records);
    $sum += length($text) + $json->decode($text)->[-1]{id};
}
say $sum;
