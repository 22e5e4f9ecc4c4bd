# expected output: from Skein's specified behaviour
# The classic alarm timeout, as found in many modules, in three threads at once.
use v5.36;
use Skein;
use Time::HiRes qw(alarm sleep);

sub old_style_timeout ($name, $seconds, $code) {
    my $result = eval {
        local $SIG{ALRM} = sub { die "$name timed out\n" };
        alarm $seconds;
        my $value = $code->();
        alarm 0;
        $value;
    };
    return $result // $@;
}

pipe my $silent, my $unused or die $!;
my @threads = (
    spawn(\&old_style_timeout, 'reader',  0.3, sub { scalar <$silent> }),
    spawn(\&old_style_timeout, 'sleeper', 0.1, sub { sleep 60; "slept\n" }),
    spawn(\&old_style_timeout, 'quick',   60,  sub { sleep 0.01; "quick finished\n" }),
);
print $_->join for @threads;
