# The input is what Storable's freeze or store has made. Whatever it gives is frozen again, which visits all of it.
use v5.36;
use Storable qw(fd_retrieve freeze thaw);

package Hooked {
    sub STORABLE_freeze ($self, $is_cloning)                { return 'state', [] }
    sub STORABLE_thaw   ($self, $is_cloning, $state, @rest) { return }
}

sub ($input) {
    return freeze(thaw($input)) if $input !~ /\Apst0/;
    open my $file, '<', \$input or die $!;
    my $root = fd_retrieve($file);
    close $file;
    return freeze($root);
};
