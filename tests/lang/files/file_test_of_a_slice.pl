# After a space, a parenthesis is only the start of a file test's operand.
use v5.36;

say -d ( split q{ }, '/ and more' )[0] ? 'a directory' : 'something else';
