# During DESTROY an object is whole, and its contents go afterwards.
use v5.36;
use Scalar::Util 'weaken';

my $weak;
sub Outer::DESTROY ($self) { say "outer holds $self->{part}[0], weak reference ", $weak ? 'set' : 'cleared' }
sub Part::DESTROY ($self) { say 'part' }
my $object = bless {part => bless ['a part'], 'Part'}, 'Outer';
weaken($weak = $object);
undef $object;
say $weak ? 'set' : 'cleared';
