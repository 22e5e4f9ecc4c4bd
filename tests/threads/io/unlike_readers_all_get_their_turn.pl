# expected output: from Skein's specified behaviour
# Input that is not enough for the first reader still reaches one that it is enough for, past any that have left.
use v5.36;
use Skein;
pipe my $in, my $out or die $!;
my @greedy = map { spawn { read $in, my $bytes, $_[0]; length $bytes } $_ } 100 .. 104;
my @lines  = map { spawn { scalar <$in> } } 1 .. 40;
yield;
$_->cancel for splice @lines, 0, 20;
syswrite $out, "x\n" x 20;
$lines[0]->cancel;
say scalar grep { $_->join eq "x\n" } @lines[1 .. 19];
close $out;
say scalar grep { $_->join <= 2 } @greedy;
