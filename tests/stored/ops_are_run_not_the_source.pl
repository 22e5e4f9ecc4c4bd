# The stored source is compiled only if the ops are another Skein's, or the command needs the parser.
use v5.36;
use lib q{.};
use Stored;

store(q{print 'from the ' . 'ops', "\n"});
my $bytes = slurp('p.skc') =~ s/ [.] 'ops'/ .'text'/r;
spew('p.skc', resealed($bytes));
show('as it is', 'p.skc');
show('with a switch that adds code', '-Mstrict', 'p.skc');

substr($bytes, $header_size, 1) ^.= "\x01";
spew('p.skc', resealed($bytes));
show('with another fingerprint', 'p.skc');
show('what it holds', '--dump=stored', 'p.skc');
show('storing it again', '--compile=p.skc', 'p.skc');
show('what it then holds', '--dump=stored', 'p.skc');
