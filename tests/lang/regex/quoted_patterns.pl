# A qr// keeps its own flags inside another pattern.
use v5.36;

my $word = qr/ab # a comment/ix;
say $word;
say 'ABc' =~ /^${word}c$/ ? 'yes' : 'no', ' ', 'ABC' =~ /^${word}c$/ ? 'yes' : 'no';
say join '|', re::regexp_pattern(qr/x+/sm);
say 'aab' =~ /^a{,2}b$/ ? 'at most two' : 'literal';
