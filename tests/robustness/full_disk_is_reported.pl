# Output that cannot be written is never lost in silence.
use v5.36;
use lib '../scheduling';
use Command 'skein';

for my $code (
    'open STDOUT, ">", "/dev/full"; print "x"',
    'open my $f, ">", "/dev/full"; print $f "x"; close $f or print "close: $!\n"',
    'open my $f, ">", "/dev/full"; print $f "x" x 1e6 or print "print: $!\n"; close $f',
    'use warnings; { open my $f, ">", "/dev/full"; print $f "x" } 1',
    '$SIG{PIPE} = "IGNORE"; pipe my $r, my $w; close $r; print $w "x"; close $w or print "close: $!\n"',
) {
    my ($text, $status) = skein '-e', $code;
    print "$status ", $text =~ s/ at -e.*//r;
}
