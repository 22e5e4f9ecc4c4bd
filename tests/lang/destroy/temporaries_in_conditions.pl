# What a condition makes lasts as long as its statement; what it only reads is not held.
use v5.36;
my %is_alive;
sub guard ($name) { $is_alive{$name} = 1; return bless { name => $name }, 'Guard' }
sub Guard::name ($self)    { return $self->{name} }
sub Guard::DESTROY ($self) { delete $is_alive{ $self->{name} }; return }
sub look ($where)          { say "$where: ", join ' ', sort keys %is_alive; return 1 }
sub ignore (@)             { return 1 }

if    ( !guard('first') )       { look('never') }
elsif ( guard('second')->name ) { look('elsif') }
look('after');

guard('and') and look('and');
my $value = guard('left') && guard('middle') && look('chain');
look('modifier') if ignore( guard('one'), guard('two') );
if ( ( guard('sliced'), 1 )[1] ) { look('slice') }
if ( my $copy = guard('assigned') ) { undef $copy; look('assigned') }

my $round = 0;
while ( my $name = $round++ < 2 && guard("round $round")->name ) { look('while'); $name = undef }

for my $item ( guard('kept'), guard('emptied'), guard('last') ) {
    undef $item if $item->name eq 'emptied';
    look('foreach');
}

my %held = ( outer => { inner => guard('held') } );
if ( $held{outer}{inner}->name ) { delete $held{outer}; look('deleted') }
%held = ( a => guard('a'), b => guard('b') );
for my $key ( sort keys %held ) { delete $held{$key}; look('keys') }

our $level = 0;
$round = 0;
while ( local $level = $level + 1 ) { say "level $level"; last if ++$round == 2 }
