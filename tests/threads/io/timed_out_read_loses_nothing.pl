# expected output: from Skein's specified behaviour
# What had arrived when a read timed out is there for the next one.
use v5.36;
use Skein;

sub interrupted ($early, $late, $read) {
    pipe my $in, my $out or die $!;
    syswrite $out, $early;
    eval { with_timeout 0.01, sub { $read->($in) }; 1 } and die 'no timeout';
    syswrite $out, $late;
    close $out;
    return join ' ', split ' ', $read->($in);
}

say 'readline: ',  interrupted('first half, ', "second half\n", sub ($in) { scalar <$in> });
say 'read: ',      interrupted('abc',    'defg',       sub ($in) { read $in, my $text, 6; $text });
say 'list: ',      interrupted("1\n2\n", "3\n",        sub ($in) { join '', <$in> });
say 'paragraph: ', interrupted("one\n",  "two\n\nend", sub ($in) { local $/ = ''; scalar <$in> });
