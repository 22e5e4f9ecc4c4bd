# expected output: from a run under perl
# A record that does not fit starts a page, with the top format and a form feed.
use v5.36;

our $item;
format REPORT_TOP =
page @<
$%
.
format REPORT =
@<<< @##
$item, $-
.

open REPORT, '>', \my $report or die $!;
my $previous = select REPORT;
($=, $^L) = (3, "--\n");
for $item ('a' .. 'e') { write }    ## no critic (RequireLexicalLoopIterators) -- the format reads the global
select $previous;
print $report;
say "$~ $^";
eval { write };
print $@ =~ s/ at .*//r;
