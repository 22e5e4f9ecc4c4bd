# AUTOLOAD receives calls to missing subs and methods, with the name in `$AUTOLOAD`.
use v5.36;

package Proxy {
    our $AUTOLOAD;
    sub AUTOLOAD { "$AUTOLOAD(" . @_ . ')' }
    sub DESTROY { }
}
@Child::ISA = ('Proxy');
say Proxy::function(1, 2);
say bless({}, 'Child')->method(1, 2);
say Child->can('method') ? 'can' : 'cannot';
