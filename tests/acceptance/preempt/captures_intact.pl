# expected output: from Skein's specified behaviour
# switches: --preempt=50ops
# Four threads run the very same match and substitution ops; each keeps its own captures.
use v5.36;
use Skein;

my ($last, $switches) = ('', 0);
sub busy ($name) { for (1 .. 30) { $switches++ if $last ne $name; $last = $name } }

sub parse ($name) {
    my $wrong = 0;
    for my $n (1 .. 100) {
        "[$name=$n]" =~ /(?<key>[a-z]+)=(\d+)/ or die 'no match';
        busy($name);
        $wrong++ if "$1 $2 $+{key} $& $-[2]" ne "$name $n $name $name=$n " . (2 + length $name);
        my $swapped = "$name:$n,$name:0" =~ s/(\w+):(\d+)/busy($name); "$2:$1"/ger;
        $wrong++ if $swapped ne "$n:$name,0:$name";
    }
    return "$name: $wrong wrong";
}

say $_->join for map { spawn(\&parse, $_) } qw(a bb ccc dddd);
say $switches > 100 ? 'threads were interleaved' : "only $switches switches";
