package Feature::Compat::Class;

# The module of this name turns to Object::Pad where $] is below 5.038. Skein has `class` whatever its library.
use v5.36;
use feature  ();
use warnings ();

our $VERSION = '0.07';

sub import (@) {
    feature->import('class');
    warnings->unimport('experimental::class');
    return;
}

1;
