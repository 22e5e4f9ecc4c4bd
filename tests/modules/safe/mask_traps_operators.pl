# Code in a compartment does not compile if it has a masked operator, wherever that stands.
use v5.36;
use Safe;

sub try_in ($compartment, $code) {
    my $result = $compartment->reval($code);
    say "$code: ", $@ ? $@ =~ s/ at [(]eval \d+[)]//r =~ s/\n.*//sr : $result;
    return;
}

my $safe = Safe->new;
try_in($safe, $_) for split /\n/, <<'CODE';
my %h = map { $_ => 2 * $_ } 1 .. 3; join ',', @h{1, 2}, sprintf '%03d', $h{3}
system 'true'
`true`
open my $file, '<', 'name'
0 && print 1
sub later { unlink 'name' } 1
BEGIN { mkdir 'name' }
"@{[ time ]}"
'a' =~ /(?{ exit })/
$_ = 'a'; s/a/sleep 1/e
$_ = 'a'; s/a/1/ee
-e 'name'
<*>
use strict;
do 'name'
sort @list
(caller)[0]
sqrt 4
CODE

$safe->permit(qw(entereval :base_math));
try_in($safe, $_) for 'sqrt 4', q{eval 'fork; 1' // 'trapped in the eval'};
$safe->deny(qw(add concat :base_loop));
try_in($safe, $_) for '$x + 1', '$x += 1', '"a$x"', '1 for 1', '$x - 1';
say eval 'time && "no mask outside"';
