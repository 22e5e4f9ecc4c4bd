# A file that is loaded starts in the package that loads it, and with none of that place's pragmas.
use v5.36;

unshift @INC, sub ($hook, $name) {
    return $name =~ /^Part/ ? \'$where = __PACKAGE__; print "$where\n"; sub helper { $where } 1' : ();
};

package Required {
    require PartOne;
    sub load { return require PartTwo }
}

package Done {
    do 'PartThree.pm';
    Required::load();
}
eval 'package Used; use PartFour; 1' or die $@;
say join q{ }, map { $_->helper } qw(Required Done Used);
say main->can('helper') ? 'main has it' : 'main is untouched';
