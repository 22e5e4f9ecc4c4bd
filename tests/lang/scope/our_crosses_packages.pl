# `our` is a lexical name for a variable of the package where it was declared.
use v5.36;

package First;
our $name = 'first';
our @list = (1, 2);

package Second;
say "$name @list";
$name = 'changed';
say "$First::name $First::list[1] ", __PACKAGE__;
