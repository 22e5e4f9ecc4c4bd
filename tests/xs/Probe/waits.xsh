int
nap(SV* object, NV seconds)
  PREINIT:
    dMY_CXT;
  CODE:
    if (SvROK(object)) MY_CXT.last_object = SvRV(object);
    RETVAL = usleep(seconds * 1e6);
  OUTPUT:
    RETVAL

SV*
last_object()
  PREINIT:
    dMY_CXT;
  CODE:
    RETVAL = newRV_inc(MY_CXT.last_object);
  OUTPUT:
    RETVAL

void
nap_locked(const char* name)
  CODE:
    pthread_mutex_lock(&mutex);
    note(aTHX_ name);
    poll(NULL, 0, 20);
    note(aTHX_ name);
    pthread_mutex_unlock(&mutex);

SV*
connection(const char* package, const char* port)
  PREINIT:
    struct addrinfo hints = {0}, *found;
    int descriptor;
  CODE:
    hints.ai_family = AF_INET;
    if (getaddrinfo("localhost", port, &hints, &found)) croak("no address");
    descriptor = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(descriptor, found->ai_addr, found->ai_addrlen)) croak("cannot connect");
    freeaddrinfo(found);
    RETVAL = sv_setref_iv(newSV(0), package, descriptor);
  OUTPUT:
    RETVAL

SV*
statement(SV* connection)
  CODE:
    RETVAL = sv_setref_iv(newSV(0), "Probe", SvIV(SvRV(connection)));
  OUTPUT:
    RETVAL

SV*
ask(SV* connection, SV* question)
  PREINIT:
    char answer[100];
    STRLEN size;
    const char* bytes;
    ssize_t count;
    int descriptor;
  CODE:
    descriptor = SvIV(SvRV(connection));
    bytes = SvPV(question, size);
    if (send(descriptor, bytes, size, MSG_NOSIGNAL) != (ssize_t)size) croak("connection lost\n");
    do count = read(descriptor, answer, sizeof answer);
    while (count < 0 && errno == EINTR);
    if (count <= 0) croak("connection lost\n");
    RETVAL = newSVpvn(answer, count);
  OUTPUT:
    RETVAL
