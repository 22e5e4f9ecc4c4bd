# The command fails with a message if what one of its switches writes meets a full disk or a closed pipe.
use v5.36;
use POSIX 'dup2';

my %sinks = (
    'full disk'   => sub { open my $full, '>', '/dev/full' or die $!; $full },
    'closed pipe' => sub { pipe my $reader, my $writer     or die $!; $writer },
);

# Gives the exit status and the last line of STDERR.
sub outcome ($sink, $switch) {
    my $child = open(my $errors, '-|') // die $!;
    if (!$child) {
        local $SIG{PIPE} = 'IGNORE';
        my $output = $sink->();
        dup2 1, 2;
        dup2 fileno $output, 1;
        exec $^X, $switch, '-e', 'my $sum; $sum += $_ for 1 .. 10_000' or die $!;
    }
    my @lines = <$errors>;
    close $errors;
    return $? >> 8, $lines[-1] // "silence\n";
}

for my $name (sort keys %sinks) {
    print join q{ }, "$name, $_:", outcome($sinks{$name}, $_) for qw(--dump=ops --dump=tree --help -v);
}
print join q{ }, "$_:", outcome($sinks{'full disk'}, $_)
  for map { "$_/dev/full" } qw(--compile= --trace= --record= --runops=profile:);
