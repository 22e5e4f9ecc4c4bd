# A wrong pattern is refused with the place marked.
use v5.36;

for my $pattern ('a(b', 'a)', '[b-a]', 'a**', '(?<n>a)\k<m>', '\p{Nonsense}', '(?<=a+)b', '(?{ 1 })') {
    eval { qr/$pattern/ };
    print $@ =~ s/ at \S+ line.*//r;
}
