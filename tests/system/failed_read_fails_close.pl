# A loop of `readline` that ends in an error looks like the end of the file, until `close` is asked.
use v5.36;
open my $folder, '<', '/' or die $!;
my @lines = <$folder>;
say $folder->error ? 'error' : 'no error';
say close $folder ? 'closed' : $!{EISDIR} ? 'EISDIR' : "$!";
