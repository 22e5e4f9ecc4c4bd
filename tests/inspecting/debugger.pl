# perl5db.pl: breakpoints, stepping, lexicals, backtraces and threads.
use v5.36;
use lib '.';
use Driving qw(with_input);

chdir $ENV{TMPDIR} or die $!;
open my $script, '>', 'script.pl' or die $!;
print {$script} <<'END';
use v5.36;
use Skein;
sub area ($width, $height) {
    my $area = $width * $height;
    return $area;
}
my $jobs   = channel;
my $worker = spawn { my $name = 'worker'; $jobs->recv; area(5, 6) };
yield;
my $first = area(2, 3);
$jobs->send(area(1, $first));
say 'joined ', $worker->join;
END
close $script;

local $ENV{PERLDB_OPTS} = 'ReadLine=0 ornaments=0';
my @commands = ('c 10', 'threads', 'thread 2 name', 's', 'n', 'y area', 'y 1 jobs', 'T', 'p $width + 1', 'r', 'b 5 $width == 5', 'c', 'p $area', 'L', 'c', 'q');
print with_input(join(q{}, map {"$_\n"} @commands), '-d', 'script.pl') =~ s/\A.*?(?=^main::)//msr =~ s/0x\w+/0x/gr =~ s/(Debugged program terminated).*/$1\n/sr;

local $ENV{PERL5DB} = 'sub DB::DB { print +(caller)[2], " " } sub DB::sub { print "<$DB::sub> "; &$DB::sub } BEGIN { $DB::trace = 1 }';
say with_input(q{}, '-d', '-e', "sub f {\n1 }\nf();\nf()");
