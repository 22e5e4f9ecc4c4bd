# An inner timeout does not strike in the cleanup of an outer one, and a failing cleanup does not end a cancellation.
use v5.36;
use feature 'defer';
no warnings 'experimental::defer';
use Skein;
use Time::HiRes 'sleep';

eval {
    with_timeout 0.01, sub {
        eval { with_timeout 0.2, sub { defer { sleep 0.3; say 'cleaned up' } sleep 60 } };
        say 'the inner timeout took over';
    };
};
say ref $@;

my $thread = spawn {
    local $SIG{__WARN__} = sub ($message) { print "warned:$message" };
    eval { defer { die "from cleanup\n" } sleep 60 };
    say 'swallowed';
};
yield;
$thread->cancel;
eval { $thread->join };
say $thread->state;
