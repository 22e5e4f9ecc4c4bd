/* Arrays and hashes. */
#pragma once

PERL_STATIC_FORCE_INLINE const struct skein_array* skein_plain_array(const AV* av) {
  return (av->skein_header & (0xFF | SKEIN_MAGICAL)) == SKEIN_ARRAY ? (const struct skein_array*)av : NULL;
}
PERL_STATIC_INLINE SSize_t skein_last_index(const AV* av) {
  return skein_plain_array(av) ? (SSize_t)skein_plain_array(av)->size - 1 : Perl_av_len(av);
}
PERL_STATIC_INLINE SV** skein_element(const AV* av, SSize_t index, I32 creates) {
  const struct skein_array* array = skein_plain_array(av);
  struct skein_slot* slot = array && (size_t)index < array->size ? &array->slots[index] : NULL;
  if (slot && slot->tag == SKEIN_BOX &&
      (slot->element->skein_header & (SKEIN_PINNED | SKEIN_STANDS_IN)) == SKEIN_PINNED)
    return &slot->element;
  return Perl_av_fetch(av, index, creates);
}
#undef av_len
#undef av_fetch
#define av_len(av) skein_last_index(av)
#define av_fetch(av, index, creates) skein_element(av, index, creates)
#define av_top_index av_len
#define av_tindex av_len
#define av_count(av) ((Size_t)(av_len(av) + 1))
#define AvFILL(av) (av_len(SKEIN_CELL(av)))
#define AvARRAY(av) (skein_vector_of(SKEIN_CELL(av))->items)
#define AvFILLp(av) (skein_vector_of(SKEIN_CELL(av))->fill)
#define AvMAX(av) (skein_vector_of(SKEIN_CELL(av))->max + 0)
#define AvREAL(av) (!skein_never(av))
#define AvREAL_on skein_ignore
#define newAV_mortal() sv_2mortal(newAV())
#define newAV_alloc_x(size) av_new_alloc(size, FALSE)
#define newAV_alloc_xz(size) av_new_alloc(size, TRUE)
#define av_store_simple av_store
#define av_fetch_simple av_fetch
#define av_push_simple av_push
#define sortsv_flags(items, count, compare, flags) sortsv(items, count, compare)

#define hv_fetchs(hv, literal, creates) hv_fetch(hv, "" literal "", sizeof(literal) - 1, creates)
#define hv_stores(hv, literal, value) hv_store(hv, "" literal "", sizeof(literal) - 1, value, 0)
#define hv_existss(hv, literal) hv_exists(hv, "" literal "", sizeof(literal) - 1)
#define hv_deletes(hv, literal, flags) hv_delete(hv, "" literal "", sizeof(literal) - 1, flags)
#define hv_iternext_flags(hv, flags) hv_iternext(hv)
#define hv_magic(hv, object, type) sv_magic(SKEIN_CELL(hv), SKEIN_CELL(object), type, NULL, 0)
#define HvUSEDKEYS(hv) (skein_key_count(hv))
#define HvKEYS HvUSEDKEYS
#define HvTOTALKEYS HvUSEDKEYS
#define HvFILL HvUSEDKEYS
/* There are no buckets to index, but modules ask whether there are any. */
#define HvARRAY(hv) ((struct skein_has_no_buckets*)(HvUSEDKEYS(hv) ? &PL_sv_yes : NULL))
#define HvPLACEHOLDERS_get skein_never
#define HvSHAREKEYS skein_never
#define HvSHAREKEYS_on skein_ignore
#define HvSHAREKEYS_off skein_ignore
#define HvHASKFLAGS(hv) (!skein_never(hv))
#define PERL_HASH(hash, bytes, size) ((hash) = skein_hash_of((const char*)(bytes), size))

#define HEK_KEY(key) ((key)->skein_key.bytes)
#define HEK_LEN(key) ((I32)(key)->skein_size)
#define HEK_UTF8(key) (((key)->skein_header & SKEIN_IS_UTF8) != 0)
#define HEK_WASUTF8 skein_never
#define HeKEY_hek(he) ((he)->hent_hek)
#define HeKEY(he) (HEK_KEY(HeKEY_hek(he)))
#define HeKEY_sv(he) (HeKEY_hek(he)->skein_key.sv)
#define HeKUTF8(he) (HEK_UTF8(HeKEY_hek(he)))
#define HeKWASUTF8 skein_never
#define HeHASH(he) ((he)->skein_hash)
#define HeVAL(he) (*skein_entry_cell(he))
#define HeSVKEY_set(he, sv) (HeKEY_sv(he) = (sv))
#define HeSVKEY_force(he) (hv_iterkeysv(he))
#define HePV(he, size) (skein_entry_key(he, &(size)))

PERL_STATIC_INLINE SV* skein_loose_key(const HE* he) { return he->hent_hek->skein_header ? NULL : HeKEY_sv(he); }
PERL_STATIC_INLINE I32 skein_key_size(const HE* he) { return skein_loose_key(he) ? HEf_SVKEY : HEK_LEN(he->hent_hek); }
PERL_STATIC_INLINE U32 skein_is_key_utf8(const HE* he) {
  return skein_loose_key(he) ? SvUTF8(HeKEY_sv(he)) : HeKUTF8(he);
}
#define HeSVKEY(he) (skein_loose_key(he))
#define HeKLEN(he) (skein_key_size(he))
#define HeUTF8(he) (skein_is_key_utf8(he))
