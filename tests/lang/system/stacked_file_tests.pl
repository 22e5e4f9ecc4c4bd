# Each test of a stack looks at the same file, or asks the same object.
use v5.36;

package Answering {
    use overload '-X' => sub ($self, $letter, @) { print "-$letter "; 1 }, fallback => 1;
}
my $object = bless {}, 'Answering';
say -f -w -r $object;
say -d -e '/' ? 'a folder' : 'no folder';
say -f -e '/' ? 'a file'   : 'no file';
