# An overload method's first argument is the operand itself, and a chain of concatenations goes on with .=.
use v5.36;

package Lazy {
    use overload q{""} => sub { $_[0] = 'forced'; return 'first' };
}

package Trace {
    use overload q{.} => sub (@) { print 'concat '; return bless [], 'Trace' }, q{.=} => sub ( $self, @ ) { print 'append '; return $self };
}

my $lazy = bless [], 'Lazy';
my $same = \$lazy;
say "$$same" for 1, 2;

my ( $traced, $text ) = ( bless( [], 'Trace' ), 'x' );
my $joined = $traced . $text . $text;
say ref $joined;
