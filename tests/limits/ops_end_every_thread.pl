# Sleeping, blocked, cleaning up or not yet started, every thread ends when one has used up the ops.
# switches: --max-ops=50000
# exit: 255
# stderr: \AExceeded the op limit \(max-ops=50000\) at \S+ line \d+\.\n\Z
use v5.36;
use experimental 'defer';
use Skein;

my $cleaning = spawn { defer { sleep 1000 } sleep 1000 };
spawn { my @sorted = sort { sleep 1000 } 1, 2 };
spawn { thread_group { spawn { channel->recv }; sleep 1000 } };
my $generator = generator { defer { say 'closed' } emit 1 };
$generator->next;
yield;
$cleaning->cancel;
yield;
say 'before';
spawn {
    spawn { say 'started' };
    eval { 1 while 1 } while 1;
};
sleep 1000;
