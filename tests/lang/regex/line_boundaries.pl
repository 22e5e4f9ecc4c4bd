# \b{lb} is where a line may be broken.
use v5.36;

say join q{|}, split /\b{lb}/, 'A well-known (short) text, at $1.50.';
