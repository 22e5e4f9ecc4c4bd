# A filter reads from the one before it, in lines or in blocks, and may add text at the end.
use v5.36;
use Filter::Util::Call;

sub in_blocks {
    return filter_add( sub { my $status = filter_read(3); tr/X/Y/; return $status } );
}

sub with_trailer {
    my $has_ended;
    return filter_add(
        sub {
            my $status = filter_read();
            s/Y/Z/g;
            return $status if $status;
            $_ = "say 'trailer';\n";
            return !$has_ended++;
        }
    );
}
BEGIN { in_blocks() } say 'X';
say 'X';
BEGIN { with_trailer() }
say 'X';
