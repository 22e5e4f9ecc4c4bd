# Pod::Simple, through Pod::Text and as XHTML, on a generated manual.
use v5.36;
use Pod::Simple::XHTML;
use Pod::Text;

my $manual = "=encoding utf8\n\n" . join q{}, map { <<"POD" } 1 .. 500;
=head1 Section $_

Some B<bold> and I<italic C<nested E<lt>code E<gt>>> text, with a L<link|Other::Page/part $_> in a paragraph that is
long enough to need wrapping when it is set as plain text, number $_.

    my \$example = $_;

=over 4

=item F<first>

The first point.

=item second

The second point.

=back

POD
for my $class (qw(Pod::Text Pod::Simple::XHTML)) {
    my $parser = $class->new;
    $parser->output_string(\my $output);
    $parser->parse_string_document($manual);
    say length $output;
}
