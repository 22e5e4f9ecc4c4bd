# Generated code may be flat and very long. These are all beyond what an ordinary C++ stack could recurse over.
use v5.36;

sub Link::follow ($self) { $self->{followed}++; return $self }

my $count = 30_000;
my ($one, $zero, $link, $ring) = (1, 0, bless({}, 'Link'), []);
$ring->@* = ($ring, 'end');
my @sources = (
    sum        => join(' + ', ('$one') x $count),
    text       => 'length(' . join(' . ', ('$one') x $count) . ')',
    either     => join(' || ', ('$zero') x $count, '"last"'),
    both       => join(' and ', ('$one') x $count, '"last"'),
    methods    => '$link' . '->follow' x $count . '->{followed}',
    subscripts => '$ring->' . '[0]' x $count . '[1]',
    branches   => 'if ($zero) { }' . join(q{}, map { " elsif (\$count == $_) { $_ }" } $count - 10_000 .. $count),
    choices    => join(q{}, map { "\$count == $_ ? $_ : " } $count - 10_000 .. $count) . '()',
    grouped    => '($zero ? 0 : ' x 20_000 . '"last"' . ')' x 20_000,
);
while (my ($name, $source) = splice @sources, 0, 2) {
    say "$name: ", eval "sub (\$unused) { $source }->(1)" // $@;
}
$ring->@* = ();
