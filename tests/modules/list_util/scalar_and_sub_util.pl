# Scalar::Util and Sub::Util.
# expected output: perl 5.36
use strict;
use warnings;
use Scalar::Util qw(blessed reftype refaddr weaken isweak dualvar isdual readonly looks_like_number openhandle);
use Sub::Util    qw(subname set_subname set_prototype);

my $object = bless [], 'Widget';
my $weak   = $object;
weaken $weak;
print join( q{ }, blessed $weak, reftype $weak, refaddr $weak == $object + 0, isweak $weak ), "\n";
undef $object;
print $weak // 'gone', "\n";

my $both = dualvar 5, 'five';
print join( q{ }, $both + 1, $both, isdual $both, !!readonly 1, 0 + !!readonly $both ), "\n";
print map( { looks_like_number($_) ? 1 : 0 } 1, '1e3', ' 2 ', 'Inf', '0x1', q{}, undef, [] ), "\n";
print map( { openhandle($_) ? 1 : 0 } \*STDOUT, *STDOUT, 'STDOUT', undef ), "\n";

my $sub = sub { ( caller 0 )[3] };
print subname($sub), q{ }, set_subname( 'Some::name', $sub )->(), q{ }, prototype set_prototype( '$$', $sub ), "\n";
