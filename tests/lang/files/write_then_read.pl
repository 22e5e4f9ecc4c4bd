# A file is written, appended to, and read by line.
use v5.36;

my $path = ($ENV{TMPDIR} // '/tmp') . "/lines-$$";
open my $out, '>', $path or die $!;
print $out "one\n";
printf {$out} "%s\n", 'two';
close $out or die $!;
open $out, '>>', $path or die $!;
say $out 'three';
print $out '0';
close $out;
open my $in, '<', $path or die $!;
while (my $line = <$in>) { chomp $line; say "$.: $line", eof $in ? ' (last)' : '' }
say readline($in) // 'undef';
close $in;
say join ' ', -e $path, -f _, -s _, -d _ ? 'folder' : 'file';
say unlink($path), ' ', -e $path ? 'still there' : 'gone';
