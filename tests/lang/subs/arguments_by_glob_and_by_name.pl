use v5.36;

sub show {
    no strict 'refs';
    say "@{ *_{ARRAY} } | @{'_'} | ${'main::_'}[1]";
}
show( 1, 2 );
