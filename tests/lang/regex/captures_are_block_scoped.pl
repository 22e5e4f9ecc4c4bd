# Captures come from the last successful match in an enclosing block.
use v5.36;

sub matches { 'callee' =~ /(\w+)/; $1 }
'outer' =~ /(\w+)/;
{
    say $1;
    'inner' =~ /(\w+)/;
    say $1;
}
say $1;
say matches(), " $1";
'no digits' =~ /(\d)/;
say $1;
