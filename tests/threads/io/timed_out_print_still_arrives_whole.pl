# expected output: from Skein's specified behaviour
# The rest of a print that timed out goes ahead of the next one.
use v5.36;
use Skein;

pipe my $in, my $out or die $!;
my $record = 'x' x 500_000;
print {$out} 'before:';
eval { with_timeout 0.01, sub { print {$out} $record } };
say ref $@;

my $reader = spawn { local $/ = undef; <$in> };
print {$out} ':after';
close $out or die $!;
say $reader->join eq "before:$record:after" ? 'intact' : 'damaged';
