# A constant that `use` makes has the value that it gets on loading, not the one that it had when stored.
use v5.36;
use lib q{.};
use Stored;

$ENV{MODE} = 0;
store(<<'PERL');
use v5.36;
use constant { MODE => $ENV{MODE}, OBJECT => bless([7], 'Seven'), SECOND => 2 };
sub FIXED :prototype() { 40 }
MODE;
say MODE ? 'on' : 'off', ' ', FIXED + MODE, ' ', ref OBJECT, ' ', OBJECT->[0];
while (<DATA>) { print if SECOND .. SECOND }
__DATA__
first line
second line
PERL
$ENV{MODE} = 2;
show('what it holds', '--dump=stored', 'p.skc');
show('running', 'p.skc');

spew('Setting.pm', 'sub main::LIMIT () { 3 } 1');
store('use Setting; print LIMIT, "\n"', '-I.');
spew('Setting.pm', '1');
delete local $ENV{MODE};
print "-- when it has gone\n", skein('p.skc') =~ s/^status \d+$/it fails/mr;
