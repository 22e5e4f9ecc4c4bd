# After `$> = $uid; $< = $uid` the drop is for good: the process cannot become root again.
use v5.36;
my $user = $> || 65_534;    # Without root it drops to the user that it is.
$> = $user;
$< = $user;
say $< == $user && $> == $user ? 'dropped' : "kept $< $>";
$> = 0;
say $> == 0 ? 'root again' : 'cannot regain root';
