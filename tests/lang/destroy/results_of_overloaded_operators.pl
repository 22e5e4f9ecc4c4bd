use v5.36;

package Sum {
    use overload '+' => sub ( $self, $other, $ ) { bless [ $self->[0] + $other ], __PACKAGE__ };
    sub DESTROY ($self) { say "destroyed $self->[0]" if $self->[0] }
    sub show ($self)    { say "is $self->[0]" }
}

my $zero = bless [0], 'Sum';
no warnings 'void';
$zero + 1;
( $zero + 2 )->show;
my $kept = $zero + 3 + 1;
say 'end';
