# A million calls, croaks and callbacks leave no value behind, and take no more memory than the first few.
# needs: libtest-leaktrace-perl
use v5.36;
use Probe;
use Test::LeakTrace ();
no warnings 'once';

sub resident_kilobytes {
    open my $status, '<', '/proc/self/status' or die $!;
    return ( map { /^VmRSS:\s*(\d+)/ } <$status> )[0];
}

sub rounds ($count) {
    for ( 1 .. $count ) {
        Probe::call( sub { Probe::edited("text $_") } );
        eval { Probe::fail("error $_") };
        Probe::try( sub { die [] } );
        Probe::label( Probe::squares(3), 'label' );
        Probe::scoped( sub { @Probe::events = () } );
        Probe::own_memory();
    }
    return;
}

# A sanitizer keeps what has been freed for a while, and is slow.
my $is_sanitized = exists $ENV{ASAN_OPTIONS};
rounds(20_000);
my ( $values, $memory ) = ( Test::LeakTrace::count_sv(), resident_kilobytes() );
rounds( $is_sanitized ? 20_000 : 1_000_000 );
say Test::LeakTrace::count_sv() - $values < 20 ? 'no values' : 'values are left';
say $is_sanitized || resident_kilobytes() - $memory < 1000 ? 'flat' : 'memory has grown';
