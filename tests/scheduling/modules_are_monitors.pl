# A module with state of its own is entered by one preempted thread at a time. Any other is interleaved.
# switches: --preempt=50ops
use v5.36;
use Skein;

my %modules = (
    Lexical   => 'my $own; sub work { $own = $_[0]; $_[1]->() for 1 .. 50; $own }',
    Global    => 'our %own; sub work { $own{id} = $_[0]; $_[1]->() for 1 .. 50; $own{id} }',
    Stateless => 'my %table = (rounds => 50); sub work { my ($own, $step) = @_; $step->() for 1 .. $table{rounds}; $own }',
    Local     => 'our $own; sub work { local $own = $_[0]; $_[1]->() for 1 .. 50; $own }',
    Threaded  => 'use Skein; my $calls; sub work { atomic { $calls++ }; $_[1]->() for 1 .. 50; $_[0] }',
    Ring1     => 'my $n; sub work { $n++; $_[1]->() for 1 .. 50; Ring2::inner(); $_[0] } sub inner { $n++ }',
    Ring2     => 'my $n; sub work { $n++; $_[1]->() for 1 .. 50; Ring1::inner(); $_[0] } sub inner { $n++ }',
);
for my $name (keys %modules) {
    open my $file, '>', "$ENV{TMPDIR}/$name.pm" or die $!;
    print {$file} "package $name; $modules{$name} 1";
    close $file;
    require "$ENV{TMPDIR}/$name.pm";    ## no critic (RequireBarewordIncludes)
}

for my $pair ((map { [ $_, $_ ] } qw(Lexical Global Stateless Local Threaded)), [qw(Ring1 Ring2)]) {
    my ($last, $switches) = (0, 0);
    my @threads = map { my $id = $_; spawn(\&{ $pair->[$id]->can('work') }, $id, sub { $switches++ if $last != $id; $last = $id }) } 0, 1;
    say "$pair->[0]: ", join(q{ }, map { $_->join } @threads), $switches > 2 ? ', interleaved' : ', in turn';
}
