package Skein::Pool;

# Skein.pm has `new`, which loads this file. The idle items are taken and put back in one op each, so they need no lock.
use strict;
use warnings;

use Skein ();

sub _refuse {
    my ($message) = @_;
    my (undef, $file, $line) = caller 1;
    die "$message at $file line $line.\n";
}

sub _is_code {
    my ($value) = @_;
    return UNIVERSAL::isa($value, 'CODE') || (ref $value && UNIVERSAL::can($value, '(&{}'));
}

sub _new {
    my ($class, @options) = @_;
    _refuse('Skein::Pool->new needs pairs of names and values') if @options % 2;
    my %option = @options;
    my ($size, $create) = delete @option{qw(size create)};
    _refuse("Skein::Pool->new has no option \"$_\"") for sort keys %option;
    _refuse('Skein::Pool->new needs a size of at least 1') if ($size // q{}) !~ /\A[1-9][0-9]*\z/;
    _refuse('Skein::Pool->new needs a sub to create its items') if !_is_code($create);
    return bless { size => $size, create => $create, stock => _empty_stock($size) }, $class;
}

sub _empty_stock {
    my ($size) = @_;
    return { process => $$, idle => [], permits => Skein::Semaphore->new($size) };
}

# An item outlives its first borrower, so any threads that serve it stay out of that borrower's group.
sub _make {
    my ($self) = @_;
    return Skein::_ungrouped(sub { [scalar $self->{create}->()] });
}

sub with {
    my ($self, $use) = @_;
    _refuse('with needs a sub') if !_is_code($use);

    # The items from before a fork are the parent's, and the threads that had borrowed some are gone.
    my $stock = Skein::atomic { $self->{stock}{process} == $$ ? $self->{stock} : ($self->{stock} = _empty_stock($self->{size})) };

    # Unless it gets back among the idle ones, the item goes with this sub's variables, before the permit does.
    return $stock->{permits}->with(
        sub {
            my $held    = pop @{ $stock->{idle} } // $self->_make;
            my $item    = $held->[0];
            my @results = wantarray ? $use->($item) : defined wantarray ? scalar $use->($item) : do { $use->($item); () };
            push @{ $stock->{idle} }, $held;
            return wantarray ? @results : $results[0];
        }
    );
}

1;
