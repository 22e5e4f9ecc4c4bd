# Coro::Handle by methods and as a tied handle, with timeouts.
use v5.36;
use Coro;
use Coro::Handle;
use Socket;

socketpair my $left, my $right, AF_UNIX, SOCK_STREAM, 0 or die "socketpair: $!";
($left, $right) = (unblock($left), Coro::Handle->new_from_fh($right, timeout => 0.02));
say $right->readable ? 'readable' : 'timed out';
say $right->sysread(my $nothing, 1) // 'timed out';
$right->timeout(undef);

my $writer = async {
    print {$left} "one\ntw";
    cede;
    $left->printf("%s\nthree;", 'o');
    $left->syswrite('..four..', 4, 2);
    $left->print('x' x 1_000_000, "\nlast");
    $left->close;
};
print scalar <$right>;
print $right->readline;
say $right->readline(';');
my $buffer = 'ab';
say $right->read($buffer, 4, 1), " $buffer";
$right->rbuf = 'y' . $right->rbuf;
say length $right->readline;
say $right->readline // 'end' for 1, 2;
say Coro::Handle->new_from_fh(undef) // 'no handle';
