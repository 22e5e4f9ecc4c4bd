# A filter is called as each line is needed, so it sees what earlier lines did, and only a real data marker stops it.
use v5.36;

package Swap {
    use Filter::Util::Call;
    our $word;
    BEGIN { $word = 'first'; $INC{'Swap.pm'} = __FILE__ }

    sub import {
        return filter_add( sub { my $status = filter_read(); s/WORD/$word/g; return $status } );
    }
    sub unimport { return filter_del() }
}

use Swap;
say 'WORD';
BEGIN { $Swap::word = 'second' }
say 'WORD';
print <<"END", __LINE__, "\n";
__END__
WORD @{[ __LINE__ ]}
END
say 'a string
__DATA__
WORD';

=pod

__END__

=cut

format STDOUT =
WORD @<<
__LINE__
.
write;
no Swap;
say 'WORD';
use Swap;
print <DATA>;
say 'WORD';
__DATA__ 
WORD in the data
