# What cannot be done with a class, and what is said of it.
use v5.40;
use feature qw(class);
no warnings qw(experimental::class);

class Point { field $x :param = 0; method x {$x} }
for my $code (
    'Point->x',
    'Point::x([])',
    'bless [], "Point"',
    'bless Point->new, "Other"',
    'my @all = Point->new->@*',
    'my $one = Point->new->$*',
    'class Point { }',
    'push @Point::ISA, "Other"',
    'method outside { }',
    'field $outside;',
    'class A { field $f; sub plain { $f } }',
    'class B1 { field $f; class B2 { method m { $f } } }',
    'class C { field @f :param; }',
    'class D { field $f :param(p); field $g :param(p); }',
    'class E { field %f :writer; }',
    'class F { field $f :unknown; }',
    'class G { field $f = return; }',
    'class H { BEGIN { H->new } }',
    'class I { sub name { __CLASS__ } }',
    'class J :isa(strict) { }',
    )
{
    say eval "$code; 1" ? "allowed: $code" : $@ =~ s/ at \(eval.*| at \S+ line.*//sr;
}
