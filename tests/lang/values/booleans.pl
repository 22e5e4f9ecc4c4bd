# Comparisons give booleans, which stay booleans when copied.
use v5.36;

no warnings 'experimental::builtin';
my ($yes, $no) = (1 == 1, 1 == 0);
say "[$yes] [$no] ", $no + 0, ' ', defined $no;
my %copy = (flag => $no);
say join ' ', map { builtin::is_bool($_) ? 'bool' : 'plain' } $yes, $copy{flag}, !!'text', 1, '', $yes + 0;
