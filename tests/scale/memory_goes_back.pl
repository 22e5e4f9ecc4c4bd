# Pages that one size of string has freed serve another, and go back to the system after a spike.
use v5.36;

sub megabytes ($field) {
    open my $status, '<', '/proc/self/status' or die $!;
    return ( join '', <$status> ) =~ /^$field:\s*(\d+)/m ? $1 / 1024 : die "no $field\n";
}
my $start = megabytes('VmRSS');
for my $length ( map { 320 + $_ * 16 } 1 .. 12 ) {
    my @batch = map { 'x' x $length . $_ } 1 .. 20_000;
}
say megabytes('VmHWM') - $start < 30 ? 'pages are reused' : 'each size keeps its pages';

my %spike = map { $_ => [ 'x' x 100 . $_ ] } 1 .. 400_000;
say megabytes('VmRSS') - $start > 80 ? 'a spike' : 'no spike';
undef %spike;
say megabytes('VmRSS') - $start < 40 ? 'given back' : 'kept';
