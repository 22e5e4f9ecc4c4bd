# $! is both a number and a message.
use v5.36;

stat '/no/such/file';
say $! + 0, " $! $^E";
{
    local $! = 13;
    say "$!";
}
say $! + 0;
$! = 0;
say "[$!]";
