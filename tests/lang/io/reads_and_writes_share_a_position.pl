# expected output: from a run under perl
# A handle that is open both ways keeps one position, whatever it has buffered.
use v5.36;

open my $file, '+>', undef or die $!;
print {$file} map {"line $_\n"} 1 .. 3;
say tell $file;
seek $file, 0, 0;
print scalar <$file>;
print {$file} 'LINE';
print scalar <$file>;
seek $file, -7, 1;
say getc $file, ' ', tell $file;

my $buffer = 'ab';
say read $file, $buffer, 3, 4;
say $buffer =~ tr/\0/./r;
say read $file, $buffer, 100, -2;
print $buffer =~ tr/\0/./r;
say eof $file ? 'at the end' : 'more';
say sysseek $file, 0, 0;
say sysread($file, $buffer, 6), " $buffer";
say syswrite $file, 'abcdef', 2, -3;
