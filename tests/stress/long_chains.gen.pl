# Flat source that gives a deep tree: 200,000 terms, 100,000 calls or subscripts, 20,000 branches.
# case sum => 200000
# case concatenation => 200000
# case either => last
# case both => last
# case methods => 100000
# case subscripts => end
# case branches => 20000
# case choices => 20000
# case grouped => last
# scales: .+
use strict;
use warnings;

my $scale = $ARGV[1] // 1;
my ($terms, $links, $branches) = map { $_ * $scale } 200_000, 100_000, 20_000;
my %cases = (
    sum           => sub { join ' + ', ('$one') x $terms },
    concatenation => sub { 'length(' . join(' . ', ('$one') x $terms) . ')' },
    either        => sub { join ' || ', ('$zero') x $terms, '"last"' },
    both          => sub { join ' && ', ('$one') x $terms, '"last"' },
    methods       => sub { 'bless({})' . '->follow' x $links . '->{followed}' },
    subscripts    => sub { '$ring->' . '[0]' x $links . '[1]' },
    branches      => sub { 'if ($zero) { }' . join q{}, map {" elsif (\$wanted == $_) { $_ }"} 1 .. $branches },
    choices       => sub { join(q{}, map {"\$wanted == $_ ? $_ : "} 1 .. $branches) . '()' },
    grouped       => sub { '($zero ? 0 : ' x $branches . '"last"' . ')' x $branches },
);
print "my (\$one, \$zero, \$wanted, \$ring) = (1, 0, $branches, []);\n";
print '@$ring = ($ring, "end"); sub follow { $_[0]{followed}++; $_[0] }', "\n";
print 'print do { ', $cases{ $ARGV[0] }->(), qq< }, "\\n";\n>;
