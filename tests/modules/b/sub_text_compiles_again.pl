# The text that B::Deparse gives for a sub makes a sub that does the same.
use strict;
use warnings;
use feature 'say';
use B::Deparse;

for my $original ( sub { say "plain @_" }, sub : prototype($) { say ucfirst shift } ) {
    my $copy = eval 'sub ' . B::Deparse->new->coderef2text($original) or die;
    $copy->('word');
}
