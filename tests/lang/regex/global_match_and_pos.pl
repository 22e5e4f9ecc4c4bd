# A scalar /g match resumes from pos, which /c keeps on failure.
use v5.36;

my $text = 'ab 12 cd';
say join ',', $text =~ /(\w)(\w)/g;
say "$1 ends at ", pos $text while $text =~ /(\w+)/g;
say pos $text // 'reset';
for ($text) {
    while (1) {
        if (/\G([a-z]+)/gc) { print "word($1) " }
        elsif (/\G(\d+)/gc) { print "number($1) " }
        elsif (!/\G /gc) { say pos; last }
    }
}
pos $text = 3;
say $text =~ /\G(..)/g && $1;
$text = 'ab';
say pos $text // 'reset';
say scalar(() = $text =~ /x*/g);
