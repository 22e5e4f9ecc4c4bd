# A glob can be stored in a scalar and taken apart.
use v5.36;

our @thing = (1, 2);
sub thing { 'code' }
my $glob = *thing;
my %holder = (glob => $glob);
say "$holder{glob} ", ref \$glob;
say join ' ', *{$glob}{PACKAGE}, *{$glob}{NAME}, @{*{$glob}{ARRAY}}, *{$glob}{CODE}->(), *{$glob}{HASH} // 'undef';
$glob = 'plain again';
say "$glob @thing";
