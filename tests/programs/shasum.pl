# Debian's shasum prints under this interpreter what it prints under perl.
use v5.36;
use File::Temp qw(tempdir);
use lib q{.};
use SameAsPerl qw(compare write_file);

my $directory = tempdir( CLEANUP => 1 );
my $text      = write_file( "$directory/text",  "one\r\ntwo\n" x 20_000 );
my $bits      = write_file( "$directory/bits",  '10110' );
my $sums      = write_file( "$directory/sums",  'da39a3ee5e6b4b0d3255bfef95601890afd80709  ' . "$text\n" );

compare( 'default',            'shasum', $text, $bits );
compare( 'tagged SHA-512/256', 'shasum', qw(-a 512256 --tag), $text );
compare( 'universal newlines', 'shasum', qw(-a 256 -U),       $text );
compare( 'bits',               'shasum', qw(-a 224 -0),       $bits );
compare( 'failed check',       'shasum', '-c',                $sums );
