# A condition means the same wherever its value comes from.
use v5.36;

package Falsehood { use overload bool => sub { 0 }, fallback => 1 }

package Counter {
    sub TIESCALAR ($class, $value) { return bless [$value], $class }
    sub FETCH ($self) { print 'fetched '; return $self->[0] }
}

our $global;

sub of_argument { return ($_[0] ? 1 : 0) . (defined $_[0] ? 1 : 0) . (ref $_[0] ? 1 : 0) }

for my $value (undef, q{}, '0', '00', '0.0', 0, 0.0, 0.5, -1, ~0, [], bless({}, 'Plain'), bless({}, '0'), bless({}, 'Falsehood'), *STDOUT) {
    my ($key, @array, %hash) = ('k', $value);
    $hash{k} = $global = $value;
    say join q{ }, of_argument($value), of_argument($hash{k}),
      ($value ? 1 : 0) . ($global ? 1 : 0) . ($hash{k} ? 1 : 0) . ($hash{$key} ? 1 : 0) . ($array[0] ? 1 : 0),
      (defined $value ? 1 : 0) . (defined $global ? 1 : 0) . (defined $hash{k} ? 1 : 0) . (defined $array[-1] ? 1 : 0);
}

my (%hash, @array);
say join q{ }, $hash{none} ? 1 : 0, exists $hash{none} ? 1 : 0, $array[3] ? 1 : 0, @array ? 1 : 0, of_argument();

tie $hash{tied}, 'Counter', 5;
say $hash{tied} ? 'true' : 'false';
say defined $hash{tied} ? 'defined' : 'undefined';

my %locked = (k => 1);
Internals::SvREADONLY(%locked, 1);
print eval { $locked{other} ? "true\n" : "false\n" } // $@ =~ s/ at .*//r;

my $object = bless {}, 'Later';
for (1, 2) {
    say $object ? 'true' : 'false';
    eval 'package Later; use overload bool => sub { 0 }; 1' or die $@;
}
