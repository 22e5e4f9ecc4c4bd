# Skein's hashes have no buckets, so the functions that describe perl's say so. Hash values are Skein's own.
use v5.36;
use Hash::Util qw(bucket_ratio bucket_stats hash_seed hash_value num_buckets);

my %hash = (key => 1);
for my $call (sub { bucket_ratio(%hash) }, sub { num_buckets(%hash) }, sub { bucket_stats(\%hash) }, sub { hash_value('key', 'seed') }) {
    say eval { $call->() } // $@ =~ s/(?:,| at ).*//sr;
}
say hash_value('key') == hash_value('key', hash_seed) ? 'same hash' : 'another hash';
