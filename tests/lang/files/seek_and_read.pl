# read, seek and tell work in bytes on a file open both ways.
use v5.36;

my $path = ($ENV{TMPDIR} // '/tmp') . "/bytes-$$";
open my $file, '+>', $path or die $!;
unlink $path;
binmode $file;
print $file '0123456789';
seek $file, 2, 0;
my $buffer;
say read($file, $buffer, 3), " $buffer ", tell $file;
say read($file, $buffer, 2, length $buffer), " $buffer ", getc $file;
seek $file, -2, 2;
print $file 'XY';
seek $file, 0, 0;
say read($file, $buffer, 100), " $buffer ", read $file, $buffer, 1;
