# What C has saved is restored however its scope is left, and what it releases is destroyed at once.
use v5.36;
use Probe;

our $name = 'outer';
sub events { say join ' ', splice( @Probe::events, 0 ), Probe::depth(), $name }
Probe::scoped( \&events );
events();
eval { Probe::scoped( sub { die "failed\n" } ) };
events();
eval { Probe::guarded( sub { die "passed on\n" } ) };
print $@;
events();

sub DESTROY { push @Probe::events, 'destroyed' }
Probe::release( [ bless [], q{main} ] );
events();
eval { Probe::fail( bless [], q{main} ) };
$@ = q{};
events();
