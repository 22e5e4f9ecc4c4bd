# A long list of words matches as any alternation does: the first branch that lets the whole pattern match wins.
use v5.36;

my $filler = join q{|}, map {"filler$_"} 1 .. 300;
sub show ( $name, @found ) { return say "$name: ", join q{,}, map { $_ // 'undef' } @found }

show 'shorter first',  'abcd' =~ /(ab|$filler|abcd|abc)/;
show 'longer first',   'abcd' =~ /(abc|$filler|abcd|ab)/;
show 'backtracks',     'abcd' =~ /(ab|$filler|abc|abcd|a)\z/;
show 'empty branch',   'abcd' =~ /(x|$filler||ab)(.)/;
show 'class branch',   'abcd' =~ /(ac|$filler|\w+?c|ab)/;
show 'groups',         'abcd' =~ /a(x)|$filler|a(b)|(a)/;
show 'boundaries',     'filler30 xfiller3 filler299' =~ /\b($filler)\b/g;
show 'case matters',   'FILLER7 filler8' =~ /($filler)/g;
show 'case ignored',   'FILLER7 Filler8' =~ /($filler)/gi;
show 'folded',         map {length} "\x{FB01}ller7 stra\xDFe \x{212A}ey" =~ /($filler|strasse|key)/gi;
show 'wide',           map {ord} "a\x{263A}\x{263B}" =~ /($filler|\x{263B}|\x{263A}x)/;
show 'repeated',       'filler1filler22filler3!' =~ /^($filler)+!/;
my @tried;
'abcd' =~ /^(?:abc|x|a|y|ab|z|a)(?{ push @tried, pos })(*FAIL)/;
show 'each is tried in order', @tried;
