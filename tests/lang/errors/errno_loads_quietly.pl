# The first mention of %! loads Errno, and leaves $! as it was.
use v5.36;

mkdir '/' and die;
say eval q{ $!{EEXIST} ? 'exists' : "lost: $!" };
