# gmtime reaches far from 1970, and localtime follows $ENV{TZ}.
use v5.36;

say scalar gmtime $_ for 0, -1, 951_782_400, 2**33, -2**40;
say join ',', gmtime 1e9;
for my $zone ('UTC0', 'EST5EDT,M3.2.0,M11.1.0', 'IST-5:30') {
    local $ENV{TZ} = $zone;
    say scalar(localtime 1e9), ' ', (localtime 1e9)[8];
}
