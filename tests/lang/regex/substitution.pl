# s/// replaces once or everywhere, counts, evaluates, and can return a copy.
use v5.36;

my $text = 'one two three';
say $text =~ s/(\w+) (\w+)/$2 $1/, " $text";
say $text =~ s/(\w+)/\u$1/g, " $text";
say '[', $text =~ s/absent//, ']';
say $text =~ s/(\w+)/length $1/ger =~ s/ /+/gr, " $text";
say 'abc' =~ s/x*/-/gr;
say 'a1 b2' =~ s{(\w+)}{ my $word = $1; $word =~ s/(\d)/<$1>/; $word }ger;
(my $copy = $text) =~ s/Two \K\w+/Four/;
say $copy;
