# A pattern that does not compile is an error that can be caught.
use v5.36;

my $pattern = '(unclosed';
say eval { 'text' =~ /$pattern/; 1 } ? 'compiled' : 'failed';
say $@ =~ /in regex.* at invalid_pattern\.pl line 5\.$/s ? 'names the place' : $@;
