# Numbers at the end of the integers, where a group or a version of perl is expected.
use v5.36;
no warnings 'overflow';

'a' =~ /(a)/ or die;
my $largest = 9_223_372_036_854_775_807;
say $_ // 'undef' for $-[$largest], $+[$largest], ${^CAPTURE}[$largest];
for my $version (4_294_967_301, 2_305_843_009_213_693_952) {
    say eval "require $version" ? 'accepted' : $@ =~ s/--.*//sr;
}
