use v5.36;
use HTML::Parser;

sub show ( $event, $tag, $text, $line, @attributes ) { say join q{|}, $event, $tag // q{}, $text // q{}, $line, @attributes }
my $parser = HTML::Parser->new( api_version => 3, unbroken_text => 1, default_h => [ \&show, 'event, tag, dtext, line, @attr' ] );
$parser->ignore_elements('style');
$parser->parse($_) for '<!DOCTYPE html><A href="?a&amp;b" hid', "den>1 &lt; 2\n</a><!-- note --><style>p{}</style>",
    '<script>a<b&lt;</script><?php ?>tail';
$parser->eof;
