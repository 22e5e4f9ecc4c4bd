# What would recurse without end in C++ fails with a message instead.
use v5.36;
no warnings;    ## no critic (ProhibitNoWarnings)

sub outcome ($code) { return eval { $code->(); 'finished' } // $@ =~ s/:.*//sr }

sub through_chain ($link) {
    my $part = \(my $text = 'abc');
    $part = $link->($part) for 1 .. 150_000;
    return outcome sub { $$part = 1 };
}

say through_chain sub ($whole) { \substr $$whole, 0 };
say through_chain sub ($whole) { \vec $$whole, 0, 8 };
say outcome sub { eval 'L:' x 200_000 . '1' or die $@ };
say outcome sub { open my $in, '<', \'a' or die $!; binmode $in, ':perlio:crlf' for 1 .. 1000; close $in };
