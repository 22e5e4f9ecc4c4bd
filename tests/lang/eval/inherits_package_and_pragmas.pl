# A string eval is compiled in the package and under the pragmas around it.
use v5.36;

package Somewhere;
say eval '__PACKAGE__';
say eval '$undeclared = 1' // 'strict';
{
    no strict 'vars';
    say eval '$undeclared = "lax"';
}
eval 'package Elsewhere; no strict; sub defined_here { __PACKAGE__ }';
say Elsewhere::defined_here(), ' ', __PACKAGE__;
