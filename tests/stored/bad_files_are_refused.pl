# A file that is truncated, damaged or too new, or that cannot be written, gets one line and a failing status.
use v5.36;
use lib q{.};
use Cwd 'getcwd';
use Stored;

store('BEGIN { print "ran\n" }');
my $good = slurp('p.skc');
my %bad  = (
    'empty'           => q{},
    'half a header'   => substr($good, 0, 10),
    'one byte short'  => substr($good, 0, -1),
    'one byte long'   => "$good\0",
    'a changed byte'  => $good =~ s/ran/run/r,
    'a newer version' => substr($good, 0, 8) . pack('V', 99) . substr($good, 12),
    'Perl'            => 'print 1',
);
for my $name (sort keys %bad) {
    spew('bad.skc', $bad{$name});
    show($name, 'bad.skc');
}

spew('p.pl', '1');
print "-- no such folder\n", skein('--compile=missing/p.skc', 'p.pl') =~ s/\Q${\ getcwd()}\E/./r;
show('over the script', '--compile=p.pl', 'p.pl');
show('a syntax error', '--compile=never.skc', '-e', '1 +* 2 )');
say -e 'never.skc' ? 'written' : 'not written';
