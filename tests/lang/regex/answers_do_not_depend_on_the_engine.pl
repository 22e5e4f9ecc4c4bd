# Patterns that PCRE2's optimisations, or its way with loops and recursion, would get wrong when cold or when hot.
use v5.36;

my @cases = (
    [ qr/(?>\ba{2,}?|[^a]*a|\w){2,}\W/,    'A1a aaaa' ],
    [ qr/(?>$|b*a\w*|\S+?){2}/,            'aaba1baa cbb' ],
    [ qr/(||bBa)(?>A+|\D+a| BA){1,3}\B/,   'b1 BAbAcAAaa-' ],
    [ qr/[[:alpha:]]?\R*+a+1/,             'a1c' ],
    [ qr/1?(?>|B)(?<=a)(?:aa*|c)?+/,       'a1' ],
    [ qr/[a-c]1(|.{1,3}){1,3}a/,           'a11ba1' ],
    [ qr/a(.[ab](a)+|a.{0,2})(a|(?1))/,    'aaaAAaac' ],
    [ qr/(?=(ab))(a)/,                     'ab' ],
    [ qr/(?:(a?)|(b))*c/,                  'bc' ],
    [ qr/x(?=(ab))\K(a)/,                  'xab' ],
);
for my $case (@cases) {
    my ( $pattern, $text ) = @{$case};
    my %answers;
    $answers{ $text =~ $pattern ? join q{ }, map { $_ // 'undef' } @-, 'to', @+, 'last', $^N : 'no match' }++ for 1 .. 200;
    say "$pattern: ", join ' or ', sort keys %answers;
}
