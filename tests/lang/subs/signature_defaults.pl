# A default is evaluated at each call that omits its argument, and sees earlier ones.
use v5.36;

my $calls = 0;
sub box ($width, $height = $width * 2, $id = ++$calls) { join ',', $width, $height // 'undef', $id }
say box(1);
say box(1, undef);
say box(1, 5, 'given');
sub slurps ($first, $, @rest) { "$first (@rest)" }
sub options ($name, %option) { join ' ', $name, map { "$_=$option{$_}" } sort keys %option }
say slurps(1 .. 4);
say options('n', b => 2, a => 1);
