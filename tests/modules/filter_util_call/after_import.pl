# A filter starts once the whole import has run, and DATA is found although lines have been added.
use v5.36;

BEGIN {

    package Twice;
    use Filter::Util::Call;

    sub import {
        my $times;
        filter_add( sub { my $status = filter_read(); $_ x= $times if /^say/; return $status } );
        return $times = 2;
    }
}

BEGIN { Twice->import }
say 'again';
print readline DATA;
__DATA__
first
second
