# A compiled pattern keeps its own modifiers inside another.
use v5.36;

my $word = qr/ [a-c]+ /xi;
say $word;
say 'xABx' =~ /^x${word}x$/ ? 'match' : 'no match', ', ', 'XABx' =~ /^x${word}x$/ ? 'match' : 'no match';
my $lines = "one\ntwo\n";
say join '|', $lines =~ /^(\w+)$/mg, $lines =~ /(e.t)/s ? 'dot crosses' : '', $lines =~ /two\z/ ? '' : 'not at the end';
my $literal = 'a.c';
say join ' ', map { /^\Q$literal\E$/ ? 'literal' : /^$literal$/ ? 'pattern' : 'neither' } qw(a.c abc ac);
say join '|', 'aab foobar' =~ /(a)\1(?=b).*?(?<=foo)(\w+?)/;
