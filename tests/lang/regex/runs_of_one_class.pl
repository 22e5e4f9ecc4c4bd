# Patterns that are a single run of one class have an engine of their own. It must agree with the general ones, which
# get the same pattern when an empty look-ahead is put after it.
use v5.36;

sub matches ($subject, $pattern) {
    my @found;
    push @found, "@-/@+" while $subject =~ /$pattern/g;
    return join q{,}, @found, $subject =~ s/$pattern/<$&>/gr, split $pattern, $subject;
}

my ($compared, $differing) = (0, 0);
for my $start (q{}, '^', '\G') {
    for my $run ('\s', '\s+', '\s*', '(\d+)', '\d{2}', '\d{2,}', '(\s?)', '\s{2,}', 'a+') {
        for my $end (q{}, '$', '\z') {
            for my $subject (q{}, "\n", " \n", "a 12\n", '1 234 56', "  a  \n\n", '12', "12\n", 'aa') {
                ++$compared;
                next if matches($subject, "$start$run$end") eq matches($subject, "$start$run$end(?=)");
                ++$differing;
                say "$start$run$end differs on '$subject'";
            }
        }
    }
}
say "$differing of $compared differ";
