# An alarm's handler can die out of a sleep.
use v5.36;

alarm 100;
say alarm 0;
my $finished = eval {
    local $SIG{ALRM} = sub { die "too slow\n" };
    alarm 1;
    sleep 30;
    1;
};
print $finished ? "finished\n" : $@;
