# An overloaded method can replace its operand, sees void context, and applies to objects that are older than it.
use v5.36;

package Lazy {
    use overload '""' => sub { $_[0] = $_[0]->() }, '@{}' => sub { $_[0] = [ $_[0]->() ] }, fallback => 1;
}
sub lazy ($value) { return bless sub {$value}, 'Lazy' }
my $variable = lazy('variable');
my $holder   = { field => lazy('field') };
my $list     = lazy('item');
say "$variable $holder->{field} $list->[0]";
say join ',', map {ref} $variable, $holder->{field}, $list;

package Sink {
    use overload '<<' => sub { say defined wantarray ? 'wanted' : 'void'; 1 };
}
my $sink = bless [], 'Sink';
{
    no warnings 'void';
    $sink << 1;
    my $result = $sink << 1;
}

my ( $early, $heir ) = map { bless { items => [$_] }, $_ } qw(Late Heir);
eval q{ package Late; use overload '@{}' => sub { $_[0]{items} }; 1 } or die $@;
push @Heir::ISA, 'Late';
say "@$early @$heir";
