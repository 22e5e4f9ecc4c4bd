# Each runtime has its own copy of a module's statics.
use v5.36;
use Probe;
use Skein::Worker;

Probe::next_count() for 1 .. 5;
my @workers = map { Skein::Worker->new( sub (@) { require Probe; Probe::next_count() } ) } 1 .. 3;
say join ' ', map( { $_->join } @workers ), Probe::next_count();

my $script = "$ENV{TMPDIR}/count.pl";
open my $out, '>', $script or die $!;
print {$out} 'use Probe; Probe::nap(undef, 0.01); print Probe::next_count(), "\n"';
close $out or die $!;
STDOUT->flush;
system $^X, '--concurrent', ($script) x 3;
