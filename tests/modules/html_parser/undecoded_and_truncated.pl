# Under -w the parser warns of input that has not been decoded. A last "<" keeps the character after it.
use v5.36;
use HTML::Parser;
local $^W = 1;
local $SIG{__WARN__} = sub ($message) { print $message =~ s/ at .*//r };
for my $argspec (qw(text dtext)) {
    say $argspec;
    HTML::Parser->new( text_h => [ [], $argspec ] )->parse($_) for "a\xC3\xA9", "a\xE9", "\xFF\xFEa\0", "\0\0\xFE\xFF";
}
for my $document ( 'x< ', '<<' ) {
    HTML::Parser->new( text_h => [ \my @texts, '@{text}' ] )->parse($document)->eof;
    say join q{|}, @texts;
}
