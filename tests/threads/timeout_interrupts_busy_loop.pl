# A timeout needs no blocking call, even inside a sort block.
use v5.36;
use Skein;

for my $busy (sub { 1 while 1 }, sub { my @sorted = sort { 1 while 1 } 1, 2 }) {
    eval { with_timeout 0.01, $busy };
    say ref $@;
}
