# What the condition of an `if` captures belongs to the enclosing block.
use v5.36;

for my $text (qw(a1 b2)) {
    if ( $text !~ /(\d)/ ) { next }
    say $1;
}
