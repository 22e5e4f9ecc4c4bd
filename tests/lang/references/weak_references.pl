# A weak reference does not keep its target, and its copy does.
use v5.36;
use Scalar::Util qw(isweak weaken);

sub Node::DESTROY ($self) { say "destroy $self->{name}" }
my $parent = bless {name => 'parent'}, 'Node';
my $child = bless {name => 'child', parent => $parent}, 'Node';
$parent->{child} = $child;
weaken $child->{parent};
my $copy = $child->{parent};
say join ' ', map { isweak($_) ? 'weak' : 'strong' } $child->{parent}, $copy;
undef $parent;
say 'the copy holds it';
undef $copy;
say $child->{parent} // 'cleared';
undef $child;
