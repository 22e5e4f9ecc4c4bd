# Pod::Text indents, wraps and quotes.
use v5.36;
use Pod::Text;

my $formatter = Pod::Text->new(width => 40);
$formatter->output_string(\my $text);
$formatter->parse_string_document(<<'POD' =~ s/^[|] ?//gmr);
| =head1 NAME
|
| knit - make I<one> fabric from C<$many> threads, E<lt>as L<weave(1)> doesE<gt>
|
| =over 4
|
| =item B<--rows>
|
| See L</NAME> and L<the guide|Knit::Guide>, which is long enough to need wrapping.
|
|     knit --rows   12
|
| =back
POD
print $text;
