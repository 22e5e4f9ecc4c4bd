# Compiling runs BEGIN but not the program, INIT or END. Loading runs them all, in order with the definitions.
use v5.36;
use lib q{.};
use Stored;

print "-- compiling\n", store(<<'PERL');
use v5.36;
my $early;
sub first { 1 }
BEGIN { $early = 'set by BEGIN'; say 'BEGIN sees ', join ' ', grep { main->can($_) } qw(first second) }
sub second { $early }
END { say 'END' }
INIT { say 'INIT' }
UNITCHECK { say 'UNITCHECK' }
package Counter 1.20 { sub next_one { state $count = 0; ++$count } }
say join ' ', second(), Counter->VERSION, Counter::next_one(), Counter::next_one(), eval '$early', $0, @ARGV;
print <DATA>;
die 'stopped';
__DATA__
the data
PERL
show('what it holds', '--dump=stored', 'p.skc');
show('running', 'p.skc', 'one', '-two');
