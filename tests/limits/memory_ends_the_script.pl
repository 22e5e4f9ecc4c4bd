# Neither eval, a handler, defer, DESTROY nor END runs once the memory is used up.
# switches: --max-memory=8M
# exit: 255
# stderr: \AExceeded the memory limit \(max-memory=8388608\) at \S+ line 16\.\n\Z
use v5.36;
use experimental 'defer';

sub Guard::DESTROY ($) { say 'DESTROY' }
END { say 'END'; $? = 0 }
local $SIG{__DIE__} = sub ($) { say 'handler' };
my $guard = bless [], 'Guard';
say 'before';
my $chain;
eval {
    defer { say 'defer' }
    $chain = [$chain] while 1;
};
say 'after';
