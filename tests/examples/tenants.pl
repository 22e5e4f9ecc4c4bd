# stderr: budget of time at \S+runaway.pl line 4
# Runs the host that examples/tenants builds, which is beside the binary.
use v5.36;
use File::Copy 'copy';
use File::Temp 'tempdir';
use HTTP::Tiny;
use Skein;
use Time::HiRes 'sleep';

my $folder = tempdir(CLEANUP => 1);
copy $_, $folder for glob '../../examples/tenants/scripts/*.pl';
my $pid = open my $server, '-|', $^X =~ s{[^/]+\z}{tenants}r, $folder, 0 or die "Can't run tenants: $!";
my ($base) = <$server> =~ m{(http://\S+)};

sub get ($target) { return join ' ', @{ HTTP::Tiny->new(proxy => undef, http_proxy => undef)->get("$base$target") }{qw(status content)} }
sub once_it_is ($target, $wanted) { return with_timeout 20, sub { my $reply; sleep 0.05 until ($reply = get $target) =~ $wanted; $reply } }

sub save ($name, $source) {
    open my $out, '>', "$folder/new" or die "Can't write: $!";
    print {$out} $source;
    close $out                                or die "Can't write: $!";
    rename "$folder/new", "$folder/$name.pl" or die "Can't rename: $!";
    return;
}

print once_it_is('hello', qr/^200/), once_it_is('runaway', qr/^500/), get('hello'), get('nobody');
print grep {/^skein_(?:calls|failures).*hello/} split /^/, get 'metrics';

save slow => 'my $is_open; sub handle { $_[0] eq "wait" ? ++$is_open && sleep 2 : $is_open or return "idle"; "the old code\n" }';
once_it_is 'slow', qr/idle/;
my $in_flight = spawn { get 'slow?wait' };
once_it_is 'slow', qr/old/;
save slow => 'sub handle { "the new code\n" }';
print once_it_is('slow', qr/new/), $in_flight->join;
save slow => 'sub handle { "broken" ';
sleep 0.5;
print get 'slow';

kill TERM => $pid;
close $server or die "The server ended with status $?";
