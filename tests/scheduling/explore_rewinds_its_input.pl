# Every schedule reads the same standard input, if that is a file.
use v5.36;
use lib '.';
use Command 'skein';

open STDIN, '<', __FILE__ or die $!;
say 'status ', join q{}, skein('--explore=3', '-e', 'my @lines = <STDIN> or die "no input"');
