# A locked hash remembers the keys that it allows.
use v5.36;
use Hash::Util qw(hidden_keys hv_store legal_keys lock_keys lock_value unlock_keys);

my %hash = ( a => 1, b => 2 );
lock_keys( %hash, qw(a b c) );
lock_value( %hash, 'a' );
delete $hash{b};
say join q{ }, sort( legal_keys(%hash) ), q{/}, sort( hidden_keys(%hash) );
for my $key (qw(a c d)) {
    say eval { $hash{$key} = 'set' } // $@ =~ s/ at .*//sr;
}
unlock_keys(%hash);
hv_store( %hash, 'alias', my $variable );
$variable = 'through the alias';
say $hash{alias};
