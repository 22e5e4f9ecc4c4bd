# A cancellation waits for a clean-up that is running, and a timeout inside that still works. An alarm that was set
# outside a timeout's block is left alone.
use v5.36;
use feature qw(defer try);
no warnings qw(experimental::defer experimental::try);
use Skein;
use Time::HiRes qw(alarm sleep);

my $thread = spawn {
    try { say 'body' }
    catch ($error) { }
    finally {
        eval { with_timeout 0.02, sub { sleep 60 } };
        say 'inner ', ref $@;
        sleep 0.02;
        say 'finished';
    }
    sleep 60;
};
yield;
$thread->cancel;
say ref $@ if !eval { $thread->join };

local $SIG{ALRM} = sub { die "the outer alarm\n" };
eval {
    alarm 0.3;
    eval { with_timeout 0.01, sub { sleep 60 } };
    sleep 5;
};
print $@;

eval { with_timeout 0.01, sub { local $SIG{ALRM} = sub { die }; alarm 0.3; sleep 60 } };
say 'left: ', alarm 0;
