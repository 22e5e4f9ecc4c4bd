# A subclass has its parent's fields and methods, and runs its ADJUST blocks after all the initialisers.
use v5.40;
use feature qw(class);
no warnings qw(experimental::class);

class Animal 1.5 {
    field $name :param :reader;
    field $noted = say 'Animal field';
    ADJUST { say "Animal ADJUST $name in ", __CLASS__ }
    method sound {'...'}
    method speak { "$name says " . $self->sound }
}

class Dog :isa(Animal) {
    field $name = say 'Dog field';
    ADJUST { say 'Dog ADJUST ', $self->name }
    method sound { 'woof' . $self->SUPER::sound }
}

class Puppy :isa(Dog);
method sound {'yip'}

package main;
say $_->new( name => 'Rex' )->speak for qw(Dog Puppy);
say "@Puppy::ISA ", Puppy->isa('Animal');
say eval { Animal->new( name => 'Tom' )->Dog::sound } // $@;
say eval 'class Cat :isa(Animal 2) { }' // $@ =~ s/ at .*//sr;
