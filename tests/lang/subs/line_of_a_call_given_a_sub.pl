# A statement that holds an anonymous sub is said to be on the line where that sub ends.
use v5.36;

sub where ($block) { return say +(caller)[2] }
where sub {
    return 1;
};
