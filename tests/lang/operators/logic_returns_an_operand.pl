# Logical operators give the last operand they evaluated, in the caller's context.
use v5.36;

my ($zero, $none, $word) = (0, undef, 'word');
say join '|', $zero || 'a', $word || 'b', $zero && 'c', $word && 'd', $zero // 'e', $none // 'f';
say join '|', ($word xor $zero), ($word xor $word), !$word, !$zero;
my @pair = (7, 8);
my @empty;
say join ',', @pair || 'unused';
say join ',', @empty || @pair;
