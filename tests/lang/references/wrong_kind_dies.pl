# Dereferencing the wrong kind of value says which kind was wanted.
use v5.36;

my ($array, $hash, $undefined) = ([], {});
for my $attempt (sub { @$hash }, sub { $array->{key} }, sub { $$array }, sub { $hash->() }, sub { $undefined->() }) {
    eval { my @result = $attempt->() };
    print $@;
}
