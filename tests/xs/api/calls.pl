# Calls back into Perl have their context and their aliases, and a failure crosses C in both directions.
use v5.36;
use Probe;

my $context = sub { wantarray ? 'list' : 'scalar' };
say Probe::call($context), ' ', scalar Probe::call($context);
Probe::call( sub { $_[0] = 'aliased' }, my $variable );
sub Class::method ( $class, $argument ) { "$class $argument" }
say Probe::send( method => Class => $variable );
say scalar( () = Probe::call( sub { Probe::many(1000) } ) );
say Probe::evaluate('6 * 7'), ' ', Probe::count_if { $_ % 2 } 1 .. 9;

Probe::try( sub { die "in an eval: $^S\n" } );
print $@;
Probe::try( sub {1} );
say "[$@]";
eval { Probe::call( \&Probe::fail, 'twice through C' ) };
print $@;
eval { Probe::fail( { code => 3 } ) };
say $@->{code};
eval { Probe::depth(1) };
print $@;
{
    local $SIG{__WARN__} = sub ($warning) { print $warning };
    Probe::complain();
    no warnings 'misc';
    Probe::complain();
}
Probe::fail_with_errno(2);
say $! + 0;
local $ENV{PROBE} = 'from Perl';
say Probe::environment('PROBE');
