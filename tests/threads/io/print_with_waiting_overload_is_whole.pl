# expected output: from Skein's specified behaviour
# No other print lands inside one whose argument waits while it is made a string.
use v5.36;
use Skein;

package Slow {
    use overload '""' => sub (@) { Skein::yield(); 'slow' };
}
spawn { say 'other' };
say '[', bless([], 'Slow'), ']';
