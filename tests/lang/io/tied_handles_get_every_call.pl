# expected output: from a run under perl
# Each builtin on a tied handle becomes a method call.
use v5.36;

package Spy {
    sub TIEHANDLE ($class) { bless {}, $class }
    sub DESTROY            { }

    sub AUTOLOAD {
        my (undef, @arguments) = @_;
        our $AUTOLOAD =~ /(\w+)$/;
        printf STDOUT "%s(%s)%s\n", $1, join(',', @arguments), defined $\ ? ' with a newline' : '';
        return 1;
    }
}

tie *SPY, 'Spy';
my $buffer = 'b';
open SPY, '<', 'path';
binmode SPY, ':raw';
print SPY 1, 2;
say SPY 3;
printf SPY '%d', 4;
syswrite SPY, 'abc';
read SPY, $buffer, 2, 1;
sysread SPY, $buffer, 2;
my @results = (scalar <SPY>, getc SPY, eof SPY, eof, tell SPY, fileno SPY, seek SPY, 1, 2);
close SPY;
