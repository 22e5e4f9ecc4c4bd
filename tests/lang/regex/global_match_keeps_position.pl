# m//g goes on from pos(), and /c keeps it after a failure.
use v5.36;

my $text = 'ab  12';
say "$1 ", pos $text while $text =~ /(\w+)/g;
say pos($text) // 'reset';
$text =~ /\Gab/gc;
$text =~ /\G\d/gc or say 'still at ', pos $text;
pos($text) = -2;
say $text =~ /\G(\d)/ ? $1 : 'none';
$text = 'axb';
say join '|', $text =~ /x*/g;
say join '|', 'a=1,b=2' =~ /(\w)=(\d)/g;
