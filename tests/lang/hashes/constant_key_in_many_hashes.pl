# One lookup with a constant key works on hashes of any shape and history.
use v5.36;

sub name ($record) { $record->{name} // '-' }
my $changing = {name => 'first', age => 1};
print name($_), ' ' for $changing, {age => 2, name => 'second'}, {age => 3}, {}, $changing;
delete $changing->{name};
print name($changing), ' ';
$changing->{$_} = 1 for 1 .. 100;
$changing->{name} = 'back';
print name($changing), ' ';
%$changing = (other => 'wrong');
say name($changing);
