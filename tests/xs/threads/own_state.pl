# What C has saved, the object that it has last noted, and a mutex that it holds, are each thread's own.
use v5.36;
use Skein;
use Probe;

our $name = 'outer';
my $inside = spawn { Probe::scoped( sub { sleep 0.05; say "inside: $name ", Probe::depth() } ) };
sleep 0.01;
say "outside: $name ", Probe::depth();
$inside->join;

sub noted ( $label, $seconds ) {
    my $object = bless { label => $label }, 'Probe';
    $object->nap($seconds);
    sleep 0.1;
    return Probe::last_object()->{label};
}
noted( first => 0 );
say join ' ', map { $_->join } spawn( \&noted, slow => 0.05 ), spawn( \&noted, quick => 0.01 );

@Probe::events = ();
$_->join for map { spawn \&Probe::nap_locked, $_ } qw(a b c);
say join( q{}, @Probe::events ) =~ /\A(?:(.)\1){3}\z/ ? 'one at a time' : "@Probe::events";
