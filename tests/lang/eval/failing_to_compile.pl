# Source that fails to compile gives one error, and neither runs nor warns of what follows.
use v5.36;

my ($x, @list, $deaths);
local $SIG{__DIE__}  = sub { $deaths++ };
local $SIG{__WARN__} = sub { print "    warning: @_" };
for my $code (
    '$x = ; BEGIN { print "ran" }',
    'if ($x = 1 ; ) { }',
    'defined(@list ;',
    'my ($one, $two ;',
    'sub defined_after_error ($one, $two = ) ) { }',
    'for my $item (1, [2, { key => ( }) { }',
    'use constant ONE => ( ; use constant TWO => 2;',
    '$x = "open',
    '{ "open',
    '$x =~ s/a/b',
    '"@{[ 1 + ]}"',
    '} 1',
    '1; else { }',
    '$undeclared',
    'sub { BEGIN { die "stopped\n" } BEGIN { print "ran" } }',
    )
{
    my @result = eval $code;
    say "$code\n    ", scalar @result, ' values, ', $@ =~ s/ at \(eval.*|\n.*//sr;
}
say defined &defined_after_error ? 'defined' : 'not defined', ' ', defined &TWO ? 'defined' : 'not defined';

$deaths = 0;
eval 'defined(@list ;' or say $deaths > 1 ? 'the die hook heard of a second error' : 'one error';
eval 'BEGIN { die [] }' or say 'failed';
warn "warnings are still on\n";
local $SIG{__DIE__} = sub { die "the die hook is still on\n" };
eval '"open' or print $@;
