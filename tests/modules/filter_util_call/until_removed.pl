# A source filter sees the lines from its `use` to its `no`, and leaves the data section alone.
use v5.36;

BEGIN {

    package Shout;
    use Filter::Util::Call;

    sub import {
        return filter_add( sub { my $status = filter_read(); s/quiet/LOUD/; return $status } );
    }
    sub unimport { return filter_del() }
}

BEGIN { Shout->import }
say 'quiet one';
BEGIN { Shout->unimport }
say 'quiet two';
BEGIN { Shout->import }
say 'quiet three';
print readline DATA;
__DATA__
quiet four
