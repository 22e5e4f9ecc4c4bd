package Skein;

# The subs are natives: see runtime/modules/skein. This file loads nothing from Perl's library.
use strict;
use warnings;

our $VERSION = '0.1.0';
our @EXPORT  = qw(spawn yield channel choose with_timeout thread_group concurrent_map atomic generator emit callcc);

sub concurrent_map : prototype(&$@) {
    my ($block, $limit) = splice @_, 0, 2;
    _refuse('concurrent_map needs a limit of at least 1') if !(($limit // q{}) =~ /\A(?:\d+(?:\.\d*)?(?:e\+\d+)?|inf)\z/i && $limit >= 1);
    my ($items, $taken, @results) = (\@_, 0);
    my $work = sub {
        while ((my $index = $taken++) < @{$items}) { $results[$index] = [$block->()] for $items->[$index] }
    };
    thread_group { spawn \&{$work} for 1 .. ($limit < @{$items} ? $limit : @{$items}) };
    return map { @{$_} } @results;
}

sub Skein::Pool::new { require Skein::Pool; goto &Skein::Pool::_new }

sub _refuse {
    my ($message) = @_;
    my (undef, $file, $line) = caller 1;
    die "$message at $file line $line.\n";
}

sub import {
    my ($class, @names) = @_;
    my $module   = $class eq 'Skein::Effect' ? $class : 'Skein';
    my $importer = caller;
    no strict 'refs';
    for my $name (@names ? @names : @{"${module}::EXPORT"}) {
        _refuse(qq{"$name" is not exported by the $module module}) if !grep { $_ eq $name } @{"${module}::EXPORT"};
        *{"${importer}::$name"} = \&{"${module}::$name"};
    }
    return;
}

# What `use overload '""' => 'message', '0+' => '_address', fallback => 1` would install.
sub Skein::Error::message { my ($self) = @_; return $self->{message} }
sub Skein::Error::_address { my ($self) = @_; no warnings 'experimental::builtin'; return builtin::refaddr($self) }
{
    no strict 'refs';
    *{'Skein::Error::((' } = *{'Skein::Error::()'} = sub { return };
    (*{'Skein::Error::(""'}, *{'Skein::Error::(0+'}) = (\&Skein::Error::message, \&Skein::Error::_address);
    ${'Skein::Error::()'} = 1;
}
@Skein::Cancelled::ISA = @Skein::Timeout::ISA = ('Skein::Error');

1;
