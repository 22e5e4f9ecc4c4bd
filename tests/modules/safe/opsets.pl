# Opcode makes sets from names and tags, and `no ops` masks operators for the rest of the program.
# library: 5.36
use v5.36;
use Opcode qw(opset opset_to_ops opdesc opcodes invert_opset full_opset define_optag verify_opset opmask);
say scalar opcodes;
say join q{ }, opset_to_ops(opset(':subprocess', '!glob', 'exit'));
say join '|', opdesc(qw(add backtick :base_thread));
say invert_opset(opset()) eq full_opset ? 'inverse' : 'different';
define_optag(':Mine', opset(qw(sin cos)));
say join q{ }, opset_to_ops(opset(':Mine'));
for my $wrong (sub { opset('nonsense') }, sub { opset(':nonsense') }, sub { define_optag(':Mine', opset()) }, sub { verify_opset('x', 1) }) {
    say $@ =~ s/ at .*//sr if !eval { $wrong->(); 1 };
}
eval 'no ops "fork"; 1' or die $@;
say join q{ }, opset_to_ops(opmask);
say eval 'fork' // $@ =~ s/ at .*//sr;
