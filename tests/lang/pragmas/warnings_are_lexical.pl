# Warnings are switched on and off, or made fatal, by category and by block.
use v5.36;

local $SIG{__WARN__} = sub ($message) { print "warning: $message" };
my ($undefined, $word) = (undef, 'abc');
my $result = $undefined + 1;
{
    no warnings 'uninitialized';
    $result = $undefined + $word;
}
$result = "text $undefined";
eval {
    use warnings FATAL => 'uninitialized';
    $result = $undefined . 'x';
};
print "error: $@";
