# A lexical handle is flushed and closed when it goes out of scope.
use v5.36;

my $path = ($ENV{TMPDIR} // '/tmp') . "/scoped-$$";
{
    open my $out, '>:utf8', $path or die $!;    ## no critic (RequireEncodingWithUTF8Layer) -- output needs no validating
    print $out "\x{20ac}\n";
}
open IN, '<', $path or die $!;
say sprintf '%vx', scalar <IN>;
close IN;
unlink $path;
