# A sub takes its here-documents to a worker, even one that comes after its closing brace, and keeps its line numbers.
use v5.36;
use Skein::Worker;

my $sub = sub ($, $name) { return <<~"TEXT" };
    Hello, $name.
    TEXT
my $lines = sub {
    my $text = 'one
two';    # A comment.
    return "$text " . __LINE__;
};
print Skein::Worker->new($sub, 'worker')->join;
say Skein::Worker->new($lines)->join;
