# Mojo::Template: compiling templates, and rendering a table with escaping.
use v5.36;
use Mojo::Template;

my $source = <<'TEMPLATE';
<h1><%= $title %></h1>
% my $cell = begin
<td><%= shift %></td>
% end
<table>
% for my $row (@$rows) {
  <tr class="<%= $row->{id} % 2 ? 'odd' : 'even' %>"><%= $cell->($row->{name}) %><%= $cell->(sprintf '%.2f', $row->{price}) %></tr>
% }
</table>
TEMPLATE
my @rows = map { { id => $_, name => "Nuts & <bolts> $_", price => $_ * 1.25 } } 1 .. 50;
my $sum  = 0;
for my $round (1 .. 200) {
    my $template = Mojo::Template->new(vars => 1, auto_escape => 1)->parse($source);
    $sum += length $template->process({ title => "Round $round", rows => \@rows }) for 1 .. 5;
}
say $sum;
