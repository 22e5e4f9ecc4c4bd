# A compiled module that uses each part of the C API as CPAN's modules do. It builds for perl too.
package Probe;

use v5.36;
use XSLoader;

our $VERSION = '1.5';
XSLoader::load( __PACKAGE__, $VERSION );

1;
