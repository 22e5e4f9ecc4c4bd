# expected output: from a run under perl
# Output shows in the scalar at once, and a change to the scalar shows in the next read.
use v5.36;

open my $out, '>', \my $written or die $!;
print {$out} 'abc';
say $written;
seek $out, 5, 0;
printf {$out} '%02d', 7;
say $written =~ tr/\0/./r;
say fileno $out;

my $source = "one\ntwo\n";
open my $in, '<', \$source or die $!;
print scalar <$in>;
substr $source, 4, 3, 'TWO';
$source .= "three\n";
print <$in>;

open my $appender, '>>', \$source or die $!;
print {$appender} "four\n";
print $source;

no warnings qw(layer utf8);
say open(my $constant, '>', \43) ? 'opened' : 'refused';
say open(my $wide, '<', \"\x{100}") ? 'opened' : 'refused';
