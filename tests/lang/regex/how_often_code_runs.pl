# The code in a pattern does not run where perl can tell beforehand that the match would fail.
use v5.36;
use re 'eval';

my @positions;
my @cases = (
    'Cabc' => 'xxxxabc', 'C.{1,2}bc' => 'xxxxxabc', 'C$' => 'abc', 'C\d' => 'abc1', 'aCb' => 'ac ab', 'aC.*b' => 'ac ac',
    '(?:aC)+b' => 'aac b', '(?:ab)*Cc' => 'ababx c', '(a)*?Cb' => 'aab', '.*?Cx' => 'aaax', 'a+C(?=b)' => 'aac b',
    'a+Cb+' => 'aac b', 'a+C[bd]' => 'aaac', '(.)C(.)C(*F)' => 'abc', '(a+)+C\d' => 'aaa', '\bC\d' => 'a b 1',
);
while ( my ( $written, $subject ) = splice @cases, 0, 2 ) {
    my $pattern = $written =~ s/C/(?{ push \@positions, pos })/gr;
    @positions = ();
    say "$written: ", $subject =~ $pattern ? 'matches' : 'fails', " after (@positions)";
}
