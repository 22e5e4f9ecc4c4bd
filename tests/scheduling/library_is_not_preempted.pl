# JSON::PP keeps its state in file lexicals. Decodes are not interleaved, yet a thread that does little else gives way.
# switches: --preempt=20us
use v5.36;
use Skein;
use JSON::PP 'decode_json';

my ($last, $switches) = (0, 0);
my @decoders = map {
    spawn {
        my ($n) = @_;
        my $text = '[' . join(',', ($n) x 300) . ']';
        scalar grep { $switches++ if $last != $n; $last = $n; "@{ decode_json $text }" ne join q{ }, ($n) x 300 } 1 .. 20;
    } $_;
} 1, 2;
say 'wrong: ', $_->join for @decoders;
say $switches > 20 ? 'they took turns' : "only $switches switches";
