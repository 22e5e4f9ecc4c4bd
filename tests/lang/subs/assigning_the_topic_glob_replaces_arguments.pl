# An array that is assigned to *_ becomes @_, for as long as its `local` lasts.
use v5.36;

sub replaced {
    {
        local *_ = ['inner'];
        say "@_";
    }
    say "@_";
    return;
}
replaced('outer');
