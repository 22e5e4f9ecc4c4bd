# C reads and writes Perl's handles through their layers, and hands its own to Perl.
use v5.36;
use Probe;

open my $in,  '<', \"abcdef\nghi" or die $!;
open my $out, '>', \my $text      or die $!;
Probe::copy_lines( $in, $out );
say $text;

my $path = "$ENV{TMPDIR}/file";
open $out, '>', $path or die $!;
print {$out} 'before ';
Probe::through_stdio($out);
print {$out} 'after';
close $out or die $!;

$in = Probe::opened($path);
Probe::with_separator( q{ }, sub { say join '|', readline $in } );
say Probe::opened("$path.missing") // 'not opened';
