# Template Toolkit renders an invoice: loops, conditions, virtual methods, filters and an included block.
use v5.36;
use Template;

my $source = <<'END';
[% BLOCK row %]<tr class="[% loop.index % 2 ? 'odd' : 'even' %]"><td>[% item.name | html %]</td><td>[% item.tags.join(', ') %]</td>
<td>[% item.price * item.count | format('%.2f') %]</td></tr>[% END -%]
<h1>[% customer.name.upper %]</h1>
[% total = 0; FOREACH item IN items; NEXT UNLESS item.count; INCLUDE row; total = total + item.price * item.count; END %]
<p>[% items.size %] items, [% total %]</p>
END
my $engine   = Template->new;
my $template = $engine->context->template(\$source);
my @items = map { +{ name => "Yarn <$_>", price => $_ / 4, count => $_ % 5, tags => [ 'wool', "lot $_" ] } } 1 .. 50;
my $size  = 0;
for my $number (1 .. 400) {
    $engine->process($template, { customer => { name => "customer $number" }, items => \@items }, \my $page) or die $engine->error;
    $size += length $page;
}
say $size;
