# expected output: from Skein's specified behaviour
# switches: --preempt=50ops
# An auditor never sees a transfer half done inside atomic; without atomic it does.
use v5.36;
use Skein;

sub trial ($protect) {
    my @accounts = (100) x 4;
    my ($running, $torn) = (3, 0);
    thread_group {
        for my $n (1 .. 3) {
            spawn {
                for my $round (1 .. 60) {
                    $protect->(sub {
                        $accounts[$n] -= 5;
                        my $work = 0;
                        for (1 .. 100) { $work++ }
                        $accounts[($n + $round) % 4] += 5;
                    });
                }
                atomic { $running-- };
            };
        }
        while ($running) {
            my $total = atomic { my $sum = 0; $sum += $_ for @accounts; $sum };
            $torn++ if $total != 400;
        }
    };
    return $torn ? 'seen half done' : 'always balanced';
}

say 'atomic: ',      trial(sub ($code) { atomic { $code->() } });
say 'unprotected: ', trial(sub ($code) { $code->() });
say 'values: ', join ',', atomic { (1, atomic { (2, 3) }) };
