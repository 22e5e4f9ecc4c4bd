use v5.36;

for my $unit (qw(n v)) {
    my $path = ( $ENV{TMPDIR} // '/tmp' ) . "/utf16-$$.pl";
    open my $file, '>:raw', $path or die "$path: $!";
    print {$file} pack "$unit*", unpack 'W*', "\x{feff}ord '\x{263a}'\n";
    close $file;
    say do $path;
    unlink $path;
}
