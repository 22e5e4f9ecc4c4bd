# Gives the text of a sub. Skein has no perl op tree to work back from, so this is the source as it was written (less
# its comments, and with each string on one line), after the declarations that it needs in order to compile again.
# Options about layout are accepted and ignored.
package B::Deparse;

use strict;
use warnings;
use B ();

our $VERSION = '1.64';

my %STRICT_BIT       = ( refs => 0x2, subs => 0x200, vars => 0x400 );
my %PRAGMA_BIT       = ( integer => 0x1, bytes => 0x8 );
my $OTHER_BITS       = 0x4 | 0x10 | 0x20_0000 | 0x40_0000 | 0x100_0000 | 0x200_0000;    # locale, re, filetest, overloading
use feature ();
my @DEFAULT_FEATURES = @{ $feature::feature_bundle{default} };

sub new { bless { hints => 0 }, $_[0] }

sub _fail {
    my ( undef, $file, $line ) = caller 1;
    die "$_[0] at $file line $line.\n";
}

sub _words { ref $_[0] ? @{ $_[0] } : split q{ }, $_[0] }

sub _warning_bits {
    my (@categories) = @_;
    return "\0" x length warnings::bits('all') if "@categories" eq 'none';
    return warnings::bits(@categories);
}

# What the text need not say, as it will be compiled where these are in force.
sub ambient_pragmas {
    my ( $self, @settings ) = @_;
    _fail('The ambient_pragmas method expects an even number of args') if @settings % 2;
    %{$self} = ( hints => 0 );
    while ( my ( $name, $value ) = splice @settings, 0, 2 ) {
        if ( $name eq 'strict' ) {
            $self->{hints} |= $STRICT_BIT{$_} // 0 for $value eq 'all' ? keys %STRICT_BIT : _words($value);
        }
        elsif ( $PRAGMA_BIT{$name} )      { $self->{hints} |= $PRAGMA_BIT{$name} if $value }
        elsif ( $name eq 'hint_bits' )    { $self->{hints}    = $value }
        elsif ( $name eq 'warning_bits' ) { $self->{warnings} = $value }
        elsif ( $name eq 'warnings' )     { $self->{warnings} = _warning_bits( _words($value) ) }
        elsif ( $name !~ /\A(?:utf8|re|%\^H|\$\[)\z/ ) { _fail("Unknown pragma type: $name") }
    }
    return;
}

sub _literal {
    my ($value) = @_;
    no warnings 'experimental::builtin';
    return 'undef'              if !defined $value;
    return $value ? '!0' : '!1' if builtin::is_bool($value);
    return "$value"             if builtin::created_as_number($value) && $value =~ /\d/;
    return B::perlstring($value) if !ref $value;
    require Data::Dumper;
    return Data::Dumper->new( [$value] )->Terse(1)->Indent(0)->Useqq(1)->Deparse(1)->Dump;
}

sub _quoted { join ', ', map {"'$_'"} @_ }

sub _warnings {
    my ( $ambient, $bits ) = @_;
    return                 if !defined $bits || $bits eq ( $ambient // q{} );
    return 'use warnings;' if $bits          =~ /\A\x55+\z/;
    return 'no warnings;'  if $bits          !~ /[^\0]/;
    return 'BEGIN {${^WARNING_BITS} = "' . join( q{}, map { sprintf '\x%02x', $_ } unpack 'C*', $bits ) . '"}';
}

sub _hints {
    my ( $ambient, $hints ) = @_;
    my @statements;
    for my $change ( [ use => $hints & ~$ambient ], [ no => $ambient & ~$hints ] ) {
        my ( $verb, $bits ) = @{$change};
        my @strictures = grep { $bits & $STRICT_BIT{$_} } sort keys %STRICT_BIT;
        push @statements, "$verb strict" . ( @strictures == 3 ? q{} : q{ } . _quoted(@strictures) ) . ';' if @strictures;
        push @statements, map {"$verb $_;"} grep { $bits & $PRAGMA_BIT{$_} } sort keys %PRAGMA_BIT;
    }
    push @statements, sprintf 'BEGIN { $^H |= %#x }', $hints & $OTHER_BITS if $hints & $OTHER_BITS;
    return @statements;
}

sub _features {
    my %is_on = map  { $_ => 1 } @_;
    my @off   = grep { !delete $is_on{$_} } @DEFAULT_FEATURES;
    return ( %is_on ? 'use feature ' . _quoted( sort keys %is_on ) . ';' : (), @off ? 'no feature ' . _quoted(@off) . ';' : () );
}

# A reference there served the compiler, and cannot be written down.
sub _hint_table {
    my ($table) = @_;
    return map { 'BEGIN { $^H{' . B::perlstring($_) . '} = ' . _literal( $table->{$_} ) . ' }' }
        grep { !/\Afeature_/ && !ref $table->{$_} && ( $table->{$_} // q{} ) !~ /[A-Z][(]0x[[:xdigit:]]+[)]\z/ } sort keys %{$table};
}

# The package variables that the text names without a package, having had an `our` for them outside it.
sub _our_declarations {
    my ($parts) = @_;
    my ( $text, %declarations ) = $parts->{text};
    for my $glob ( @{ $parts->{globs} } ) {
        my ( $package, $name ) = ( *{$glob}{PACKAGE}, *{$glob}{NAME} );
        next if $name !~ /\A[^\W\d]\w*\z/ || $name =~ /\A(?:[_ab]|ENV|INC|SIG|ARGV)\z/;
        next if $text =~ /\bour\b[^;=]*\b\Q$name\E\b/ || $package eq $parts->{package} && !( $parts->{hints} & $STRICT_BIT{vars} );
        while ( $text =~ /(\$\#|[\$\@%]) (?: \Q$name\E \b (?!::) | [{] \Q$name\E [}] ) (?= \s* ([\[{])? )/gx ) {
            my $sigil = $2 ? ( $2 eq '{' ? '%' : '@' ) : $1 eq '$#' ? '@' : $1;
            $declarations{$package}{"$sigil$name"} = 1 if !$parts->{lexicals}{"$sigil$name"};
        }
    }
    return \%declarations;
}

sub _packages_and_variables {
    my ($parts)      = @_;
    my $declarations = _our_declarations($parts);
    my ( $current, @statements ) = 'main';
    for my $package ( ( grep { $_ ne $parts->{package} } sort keys %{$declarations} ), $parts->{package} ) {
        push @statements, "package $package;" if $package ne $current;
        push @statements, map {"our $_;"} sort keys %{ $declarations->{$package} // {} };
        $current = $package;
    }
    return @statements;
}

# A signature has to come after the feature that allows it, so such a sub is put inside another.
sub _statements {
    my ( $text, $attributes ) = @_;
    my ($inside) = $text =~ /\A\s*[{]\s*(.*)[}]\z/s
        or return ( "CORE::state \$with_signature = sub $attributes" . $text =~ s/\A\s+//r . ';', 'goto &$with_signature;' );
    $inside =~ s/\s+\z//;
    return $inside eq q{} ? () : $inside =~ /\n|[;}]\z/ ? $inside : "$inside;";
}

sub coderef2text {
    my ( $self, $code ) = @_;
    _fail('Usage: ->coderef2text(CODEREF)') if !UNIVERSAL::isa( $code, 'CODE' );
    my $ambient    = ref $self ? $self : { hints => 0 };
    my $flags      = B::svref_2object($code)->CvFLAGS;
    my $prototype  = prototype $code;
    my $attributes = join q{}, $flags & B::CVf_LVALUE ? 'lvalue ' : (), $flags & B::CVf_METHOD ? 'method ' : ();
    $attributes &&= ": $attributes";
    my $head  = ( defined $prototype ? "($prototype) " : q{} ) . $attributes;
    return "$head\{ " . join( ', ', map { _literal($_) } &{$code}() ) . ' }' if $flags & B::CVf_CONST;
    my $parts = B::_text_of($code) // return "$head;";

    # Where signatures are on, as they may be where the text is compiled, only the attribute gives a prototype.
    $head = ": prototype($prototype) " . $attributes =~ s/\A: //r
        if defined $prototype && grep { $_ eq 'signatures' } @{ $parts->{features} };
    my @statements = (
        $parts->{text} =~ /[^\0-\xff]/ ? 'use utf8;' : (),
        _packages_and_variables($parts),
        _warnings( $ambient->{warnings}, $parts->{warnings} ),
        _hints( $ambient->{hints}, $parts->{hints} ),
        _features( @{ $parts->{features} } ),
        _hint_table( $parts->{hint_table} // {} ),
        _statements( $parts->{text}, $attributes ),
    );
    return "$head\{\n" . join( q{}, map {"    $_\n"} @statements ) . '}';
}

sub AUTOLOAD {
    our $AUTOLOAD;
    _fail("$AUTOLOAD is not supported by Skein, whose B::Deparse only has coderef2text");
}

sub DESTROY { }

1;
