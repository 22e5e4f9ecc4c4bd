# In native code an object is destroyed before the next statement, however its last reference goes.
use v5.36;

my $alive = 0;
sub Guard::DESTROY { --$alive; return }
sub guard          { ++$alive; return bless {}, 'Guard' }
sub holds          { my $own = guard(); return 1 }

my ( $late, @list, %table ) = (0);
for ( 1 .. 30_000 ) {
    my $held = guard();
    $held = 0;
    $late += $alive;
    { my $inner = guard() }
    $late += $alive;
    $list[0] = guard();
    $list[0] = 1;
    $late += $alive;
    $table{key} = guard();
    $table{key} = 1;
    $late += $alive;
    holds();
    $late += $alive;
    guard();
    $late += $alive;
}
say "$late late";
