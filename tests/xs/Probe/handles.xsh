void
copy_lines(InputStream in, OutputStream out)
  PREINIT:
    SV* line = sv_newmortal();
    char start[3];
  CODE:
    PerlIO_write(out, start, PerlIO_read(in, start, sizeof start));
    PerlIO_ungetc(in, '>');
    while (sv_gets(line, in, 0)) PerlIO_printf(out, "[%s]", SvPV_nolen(line));

void
through_stdio(FILE* stream)
  CODE:
    fputs("stdio ", stream);

InputStream
opened(const char* path)
  CODE:
    RETVAL = PerlIO_open(path, "r");
  OUTPUT:
    RETVAL

void
with_separator(SV* separator, SV* callback)
  CODE:
    SAVEGENERICSV(PL_rs);
    PL_rs = newSVsv(separator);
    PUSHMARK(SP);
    call_sv(callback, G_DISCARD | G_NOARGS);
