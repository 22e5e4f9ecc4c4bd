# Gives the text of a sub. Skein has no perl op tree to work back from, so this is the source as it was written, with
# the package and features that it needs in order to compile again. Options about layout are accepted and ignored.
package B::Deparse;

use strict;
use warnings;
use B ();

our $VERSION = '1.64';

sub new { bless {}, $_[0] }

sub _fail {
    my ( undef, $file, $line ) = caller 1;
    die "$_[0] at $file line $line.\n";
}

sub _literal { defined $_[0] ? B::perlstring("$_[0]") : 'undef' }

sub coderef2text {
    my ( undef, $code ) = @_;
    _fail('Usage: ->coderef2text(CODEREF)') if !UNIVERSAL::isa( $code, 'CODE' );
    my $sub  = B::svref_2object($code);
    my $head = defined prototype $code ? '(' . prototype($code) . ') ' : q{};
    $head .= ': lvalue ' if $sub->CvFLAGS & B::CVf_LVALUE;
    return "$head\{ " . join( ', ', map { _literal($_) } $code->() ) . ' }' if $sub->CvFLAGS & B::CVf_CONST;

    my ( $text, $package, @features ) = B::_text_of($code) or return "$head;";
    my $settings = $package eq 'main' ? q{} : "\n    package $package;";
    $settings .= "\n    use feature qw(@features);" if @features;
    return $head . $text =~ s/\A\s*[{]/{$settings/r if $text =~ /\A\s*[{]/;
    return "$head\{$settings\n    goto sub $text;\n}";    # A signature needs its feature before it.
}

sub AUTOLOAD {
    our $AUTOLOAD;
    _fail("$AUTOLOAD is not supported by Skein, whose B::Deparse only has coderef2text");
}

sub DESTROY { }

1;
