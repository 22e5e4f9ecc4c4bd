# A compartment sees only its own packages and what has been shared, however a name is spelt.
use v5.36;
use Safe;

our ($secret, $shared) = ('outer', 'shared');
sub Outer::reveal { return $secret }
sub doubled ($number) { return 2 * $number }

my $safe = Safe->new('Root');
$safe->share('$shared', '&doubled');
say $safe->reval($_) // $@ =~ s/ at .*//sr for split /\n/, <<'CODE';
join '|', __PACKAGE__, $secret, $::secret, ${'main::main::secret'}, $shared, doubled(4), scalar keys %ENV
Outer::reveal()
Outer->can('reveal') ? 'found' : 'no such class'
$secret = 'inner'; $Other::name = 'nested'; $shared = 'changed'
'ab' =~ /(b)/; my @pair = ($`, $1); local $" = '-'; "@pair"
package Thing; sub name { 'method' } ref(bless []) . ' ' . Thing->name
END { die 'never run' } $SIG{__WARN__} = sub { }; $/ = 'x'; 'set'
die "own error\n"
CODE
say join q{ }, $secret, $shared, ${$safe->varglob('secret')}, ${$safe->varglob('Other::name')};
say $SIG{__WARN__} || $/ ne "\n" ? 'leaked' : 'nothing leaked';

my $reader = $safe->reval('sub { ${"main::secret"} . " @_" }');
say $reader->('later');
$safe->reinit;
say $safe->reval('$secret // $shared');
