# With the checksum made right, a wrong byte anywhere in the journal is either harmless to read or refused in one line.
use v5.36;
use lib q{.};
use Stored;

my $source = 'my $n = @ARGV; print "$n." while $n--';
store($source);
my $good = slurp('p.skc');
my %complaints;
for my $at (index($good, $source) + length($source) .. length($good) - 1) {
    my $bytes = $good;
    substr($bytes, $at, 1) = "\x70";
    spew('bad.skc', resealed($bytes));
    my $output = skein('--dump=stored', 'bad.skc');
    if ($output =~ /\Abad.skc is damaged: (.*)[.]\nstatus 8\n\z/) { $complaints{$1} = 1 }
    elsif ($output !~ /^holds: ops\n\z/m) { print "byte $at: $output" }
}
say "$_: ", $complaints{$_} ? 'noticed' : 'missed' for (
    'a jump is out of range',
    'an operand is out of range',
    'an op has no statement',
    'a run of slots is out of range',
    'a list of operands is out of range',
    'a variable is out of place',
    'a landing is out of range',
    'an entry refers to one that is missing or of the wrong kind',
);
