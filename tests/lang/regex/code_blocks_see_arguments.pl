# A code block has the @_ of the sub that it is in.
use v5.36;

sub ends_with {
    return $_[0] =~ /(??{ quotemeta $_[1] })\z/ ? 'yes' : 'no';
}
say ends_with('a.b', '.b');
say ends_with('a.b', 'a');
