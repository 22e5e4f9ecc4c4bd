# What the tests of stored programs share. They run in a temporary folder, and print what the command does.
package Stored;

use v5.36;
use Compress::Raw::Zlib ();
use Exporter 'import';
use File::Temp 'tempdir';

our @EXPORT = qw(slurp spew skein show store resealed $header_size);    ## no critic (ProhibitAutomaticExportation) -- these are the tests' vocabulary
our $header_size = 24;

sub slurp ($path) {
    open my $file, '<:raw', $path or die "$path: $!";
    local $/ = undef;
    return scalar <$file>;
}

sub spew ($path, $bytes) {
    open my $file, '>:raw', $path or die "$path: $!";
    print {$file} $bytes;
    close $file or die "$path: $!";
}

# Gives STDOUT and STDERR together, then the status if it is not zero.
sub skein (@arguments) {
    my $child = open(my $output, '-|') // die "fork: $!";
    if (!$child) {
        open STDERR, '>&', \*STDOUT or die $!;
        exec $^X, @arguments or die $!;
    }
    my $text = do { local $/ = undef; <$output> };
    close $output;
    return $text . ($? & 127 ? "signal $?\n" : $? ? 'status ' . ($? >> 8) . "\n" : q{});
}

sub show ($title, @arguments) { print "-- $title\n", skein(@arguments) }

# Leaves p.skc, and no source file. Gives what compiling printed.
sub store ($source, @switches) {
    spew('p.pl', $source);
    my $output = skein('--compile=p.skc', @switches, 'p.pl');
    unlink 'p.pl';
    return $output;
}

# The same bytes, with the size and the checksum in the header made right.
sub resealed ($bytes) {
    my $contents = substr $bytes, $header_size;
    return substr($bytes, 0, 12) . pack('Q< V', length $contents, Compress::Raw::Zlib::crc32($contents)) . $contents;
}

INIT { chdir tempdir(CLEANUP => 1) or die $! }
END { chdir q{/} }

1;
