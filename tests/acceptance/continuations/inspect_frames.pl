# expected output: from Skein's specified behaviour
# A debugger in a few lines: stop inside a call, walk `back`, read and change lexicals.
use v5.36;
use Skein;

my $arrived = 0;
sub inner ($factor) {
    my @parts = (10, 20);
    $arrived = 1;
    my $sum = $parts[0] + $parts[1];
    return $sum * $factor;
}
sub outer {
    my $label = 'total';
    my $value = eval { inner(2) };
    return "$label=$value";
}

my $start = Skein::Continuation->new(\&outer);
my $interpreter = Skein::Interpreter->new;
$interpreter->goto($start);
$interpreter->step until $arrived;

my $top = $interpreter->continuation;
say 'factor: ', ${ $top->lexical->{'$factor'} };
say "parts: @{ $top->lexical->{'@parts'} }";
say 'sees the label of its caller: ', $top->lexical->{'$label'} ? 'yes' : 'no';
say 'inner catches: ', $top->catch ? 'yes' : 'no';

my $caller = $top->back;
say 'caller catches: ', ref $caller->catch;
say 'label: ', ${ $caller->lexical->{'$label'} };
say 'behind the first frame: ', $start->back // 'nothing';

$top->lexical->{'@parts'}[1] = 40;
${ $caller->lexical->{'$label'} } = 'patched';
$interpreter->loop;
say $start->result;
