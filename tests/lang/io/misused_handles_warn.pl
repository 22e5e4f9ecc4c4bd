# expected output: from a run under perl
# Closed, unopened and one-way handles, and output that cannot be written.
use v5.36;
no warnings 'once';
local $SIG{__WARN__} = sub ($warning) { print $warning =~ s/ at .*//r };

open my $closed, '<', \'' or die $!;
close $closed;
print {$closed} 'x';
readline $closed;
() = tell *NEVER;
listen $closed, 1;

open my $input, '<', \'' or die $!;
print {$input} 'x';
open my $output, '>', \my $text or die $!;
getc $output;
close $output;

open my $full, '>', '/dev/full' or die $!;
print {$full} 'x';
say close($full) ? 'closed' : "close failed: $!";
{
    open my $dropped, '>', '/dev/full' or die $!;
    print {$dropped} 'x';
}
eval { open my $bad, '<>', 'file' };
print $@ =~ s/ at .*//r;
