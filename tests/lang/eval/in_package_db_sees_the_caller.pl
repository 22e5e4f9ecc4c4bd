use v5.36;

package DB { sub evaluate { my $own = 'debugger'; eval shift } }
my $outer = 'file';
sub debugged { my $own = 'sub'; DB::evaluate('"$own $outer"') }
say debugged();
DB::evaluate('$outer = "changed"');
say $outer;
