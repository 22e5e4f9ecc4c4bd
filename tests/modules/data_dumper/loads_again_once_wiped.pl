# A module whose package has been emptied gets its compiled half again when it is next required.
use v5.36;

for my $round ( 1, 2 ) {
    require Data::Dumper;
    print eval 'Data::Dumper->Dump( [$round] )' // $@;
    undef %Data::Dumper::;
    delete $INC{'Data/Dumper.pm'};
}
