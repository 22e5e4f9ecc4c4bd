# (*{ }) runs code as (?{ }) does, and under enhanced_xx a class may have lines and comments.
use v5.44;
my @seen;
'abc' =~ /(?:(\w)(*{ push @seen, $1 }))+/;
say "@seen ", 'ab' =~ /a(?(*{ 1 })b|c)/ ? 'yes' : 'no';
use feature 'enhanced_xx';
no warnings 'experimental::enhanced_xx';
say join '', 'a1 #z' =~ / [ a-c   # letters
                            0-9   # digits
                          ] /gxx;
