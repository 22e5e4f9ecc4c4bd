# An uncaught error goes to STDERR, after earlier output, destructors and END blocks have run.
# exit: 255
# stderr: \Agave up at uncaught_die\.pl line 9\.\n\Z
use v5.36;

sub Guard::DESTROY { say 'destroyed' }
END { say "END sees $?" }
sub work { my $guard = bless {}, 'Guard';
    die 'gave up' }
print 'unfinished line, ';
$! = 0;
work();
