# expected output: from a run under perl
# Pipe opens in each form, and what closing one says about its command.
use v5.36;
$| = 1;

open my $from, '-|', 'sh', '-c', 'echo one; exit 3' or die $!;
print <$from>;
say close($from) ? 'success' : 'failure', ' ', $? >> 8;

open my $to, '| tr a-z A-Z' or die $!;    ## no critic (ProhibitTwoArgOpen) -- this form is under test
say {$to} 'two';
undef $to;

my $child = open(my $fork, '-|') // die $!;
if (!$child) { say 'three'; exit }
print 'child said ', <$fork>;
close $fork;

no warnings 'exec';
say open(my $missing, '-|', '/no/such/program', 'x') ? 'opened' : 'refused';

pipe my $reader, my $writer or die $!;
print {$writer} "four\nfive";
close $writer;
say join '|', map { chomp; $_ } <$reader>;
