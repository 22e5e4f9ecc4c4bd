# A prototype sets the context of arguments and how a call is parsed.
use strict;
use warnings;
use feature 'say';

sub one ($) { "one(@_)" }
sub topic (_) { "topic(@_)" }
sub by_reference (\@\%;\[$@]) { join ' ', map { ref } @_ }
sub apply (&@) { my $code = shift; map { $code->($_) } @_ }
sub ANSWER () { 42 }
my @array = (7, 8, 9);
my %hash;
say join ' ', one @array, 'next';
say &one(@array);
say topic for 'default';
say by_reference @array, %hash, $array[0];
say join ' ', apply { $_[0] + 1 } @array;
say ANSWER + 1;
say prototype 'by_reference';
