# expected output: from Skein's specified behaviour
# Output that `print` has accepted is delivered when its handle goes, or its loss is reported.
use v5.36;
use Skein;
use Time::HiRes 'sleep';

# A full pipe, with a short print accepted into its handle's buffer.
sub stalled_pipe () {
    pipe my $in, my $out or die $!;
    $out->blocking(0);
    1 while syswrite $out, 'x' x 4096;
    $out->blocking(1);
    print {$out} 'accepted' or die $!;
    return ($in, $out);
}
sub read_after ($seconds, $in) { return spawn { sleep $seconds; local $/ = undef; <$in> =~ /accepted/ ? 'delivered' : 'lost' } }
sub give_up_printing ($out) { eval { with_timeout 0.01, sub { print {$out} 'y' x 500_000 } }; return }
$SIG{__WARN__} = sub ($text) { say $text =~ /unable to close/ ? 'warned' : $text };

my ($in, $out) = stalled_pipe();
my $writer = spawn { print {$out} 'y' x 500_000 };
my $reader = read_after(1.2, $in);
yield;
say 'beside a blocked print: ', close $out ? 'closed' : "$!", ', ', $reader->join;

($in, $out) = stalled_pipe();
give_up_printing($out);
$reader = read_after(0.05, $in);
undef $out;
say 'dropped, slow peer: ', $reader->join;

($in, $out) = stalled_pipe();
give_up_printing($out);
print 'dropped, stuck peer: ';
undef $out;

($in, $out) = stalled_pipe();
spawn { print {$out} 'y' x 500_000 }->daemon(1);
yield;
our @kept = ($out, $in);
print 'at the end, stuck peer: ';
