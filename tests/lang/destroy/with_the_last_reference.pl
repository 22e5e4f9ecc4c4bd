# DESTROY runs as soon as the last reference goes.
use v5.36;

sub guard ($name) { bless \$name, 'Guard' }
sub Guard::DESTROY ($self) { print "destroy $$self, " }
my $first = guard('undefined');
my $copy = $first;
undef $first;
print 'still held, ';
undef $copy;
say 'next';
my $variable = guard('overwritten');
$variable = 1;
say 'next';
my %hash = (key => guard('deleted'));
delete $hash{key};
say 'next';
my @array = ([guard('nested')]);
@array = ();
say 'next';
my $closure = do { my $held = guard('captured'); sub { $held } };
undef $closure;
say 'next';
