/* Classes of characters, case, and UTF-8. scripts/xs_headers.py spells out isALPHA, isALPHA_uvchr and their kin. */
#pragma once

/* In the order of regex::NamedClass, but for the last two. */
/* clang-format off */
enum {
  SKEIN_ALPHA, SKEIN_ALPHANUMERIC, SKEIN_ASCII, SKEIN_BLANK, SKEIN_CNTRL, SKEIN_DIGIT, SKEIN_GRAPH, SKEIN_LOWER,
  SKEIN_PRINT, SKEIN_PUNCT, SKEIN_SPACE, SKEIN_UPPER, SKEIN_WORDCHAR, SKEIN_XDIGIT, SKEIN_IDFIRST, SKEIN_IDCONT
};
/* clang-format on */

#define inRANGE(value, least, most) ((UV)((value) - (least)) <= (UV)((most) - (least)))

PERL_STATIC_FORCE_INLINE bool skein_is_ascii_member(UV character, int class_number) {
  const bool is_letter = inRANGE(character | 32, 'a', 'z'), is_digit = inRANGE(character, '0', '9');
  switch (class_number) {
    case SKEIN_ALPHA: return is_letter;
    case SKEIN_ALPHANUMERIC: return is_letter || is_digit;
    case SKEIN_ASCII: return character < 128;
    case SKEIN_BLANK: return character == ' ' || character == '\t';
    case SKEIN_CNTRL: return character < ' ' || character == 127;
    case SKEIN_DIGIT: return is_digit;
    case SKEIN_GRAPH: return inRANGE(character, '!', '~');
    case SKEIN_LOWER: return inRANGE(character, 'a', 'z');
    case SKEIN_PRINT: return inRANGE(character, ' ', '~');
    case SKEIN_PUNCT: return inRANGE(character, '!', '~') && !is_letter && !is_digit;
    case SKEIN_SPACE: return character == ' ' || inRANGE(character, '\t', '\r');
    case SKEIN_UPPER: return inRANGE(character, 'A', 'Z');
    case SKEIN_XDIGIT: return is_digit || inRANGE(character | 32, 'a', 'f');
    case SKEIN_IDFIRST: return is_letter || character == '_';
    default: return is_letter || is_digit || character == '_';
  }
}
/* A negative char is a byte above 127. */
#define skein_code_of(character) (sizeof(character) == 1 ? (UV)(U8)(character) : (UV)(character))
#define skein_is_latin1_member(character, class_number) \
  (skein_code_of(character) < 256 && skein_is_member(skein_code_of(character), class_number))
#define isOCTAL(character) (inRANGE(character, '0', '7'))
#define isOCTAL_A isOCTAL

PERL_STATIC_INLINE int skein_to_lower(int character) {
  return inRANGE(character, 'A', 'Z') ? character + 32 : character;
}
PERL_STATIC_INLINE int skein_to_upper(int character) {
  return inRANGE(character, 'a', 'z') ? character - 32 : character;
}
#define toLOWER(character) skein_to_lower(character)
#define toUPPER(character) skein_to_upper(character)
#define toFOLD toLOWER
#define toTITLE toUPPER
#define toLOWER_A toLOWER
#define toUPPER_A toUPPER
#define toLOWER_LC(character) tolower((U8)(character))
#define toUPPER_LC(character) toupper((U8)(character))
#define toCTRL(character) (toUPPER(character) ^ 64)
/* The last argument is a unicode::Case. */
#define toLOWER_uvchr(character, out, size) skein_change_case(character, out, size, 0)
#define toUPPER_uvchr(character, out, size) skein_change_case(character, out, size, 1)
#define toTITLE_uvchr(character, out, size) skein_change_case(character, out, size, 2)
#define toFOLD_uvchr(character, out, size) skein_change_case(character, out, size, 3)
#define to_uni_lower toLOWER_uvchr
#define to_uni_upper toUPPER_uvchr
#define to_uni_title toTITLE_uvchr
#define to_uni_fold toFOLD_uvchr
#define toLOWER_utf8_safe(at, end, out, size) toLOWER_uvchr(utf8_to_uvchr_buf(at, end, NULL), out, size)
#define toUPPER_utf8_safe(at, end, out, size) toUPPER_uvchr(utf8_to_uvchr_buf(at, end, NULL), out, size)
#define toTITLE_utf8_safe(at, end, out, size) toTITLE_uvchr(utf8_to_uvchr_buf(at, end, NULL), out, size)
#define toFOLD_utf8_safe(at, end, out, size) toFOLD_uvchr(utf8_to_uvchr_buf(at, end, NULL), out, size)
#define PL_hexdigit "0123456789abcdef0123456789ABCDEF"
#define XDIGIT_VALUE(digit) (((digit) & 15) + ((digit) >> 6 & 1) * 9)
#define READ_XDIGIT(at) ((at)++, XDIGIT_VALUE((at)[-1]))

PERL_STATIC_INLINE U8 skein_sequence_size(U8 lead) {
  return lead < 0xC0 ? 1 : lead == 0xFF ? 13 : (U8)__builtin_clz(~((U32)lead << 24));
}
#define UTF8SKIP(at) skein_sequence_size(*(const U8*)(at))
#define UTF8_SKIP UTF8SKIP
#define UTF8_SAFE_SKIP(at, end) ((end) <= (at) ? 0 : MIN((end) - (at), UTF8SKIP(at)))
#define UVCHR_SKIP(character) skein_encoded_size(character)
#define UNISKIP UVCHR_SKIP
#define UTF8_MAXBYTES 13
#define UTF8_MAXLEN UTF8_MAXBYTES
#define UTF8_MAXBYTES_CASE 13
#define UTF8_IS_INVARIANT(byte) (skein_code_of(byte) < 0x80)
#define UVCHR_IS_INVARIANT UTF8_IS_INVARIANT
#define UNI_IS_INVARIANT UTF8_IS_INVARIANT
#define NATIVE_IS_INVARIANT UTF8_IS_INVARIANT
#define NATIVE_BYTE_IS_INVARIANT UTF8_IS_INVARIANT
#define UTF8_IS_START(byte) ((U8)(byte) >= 0xC2)
#define UTF8_IS_CONTINUED(byte) (((U8)(byte) & 0x80) != 0)
#define UTF8_IS_CONTINUATION(byte) (((U8)(byte) & 0xC0) == 0x80)
#define UTF8_IS_DOWNGRADEABLE_START(byte) (((U8)(byte) & 0xFE) == 0xC2)
#define UTF8_IS_ABOVE_LATIN1(byte) ((U8)(byte) >= 0xC4)
#define UTF_CONTINUATION_MASK 0x3F
#define UTF_ACCUMULATION_SHIFT 6
#define UTF_ACCUMULATION_OVERFLOW_MASK ((UV)UTF_CONTINUATION_MASK << 58)
#define UTF8_ACCUMULATE(so_far, byte) ((so_far) << 6 | ((U8)(byte) & UTF_CONTINUATION_MASK))
#define UTF8_TWO_BYTE_HI(character) ((U8)((character) >> 6 | 0xC0))
#define UTF8_TWO_BYTE_LO(character) ((U8)(((character) & 0x3F) | 0x80))
#define UTF8_EIGHT_BIT_HI(byte) (UTF8_TWO_BYTE_HI((U8)(byte)))
#define UTF8_EIGHT_BIT_LO(byte) (UTF8_TWO_BYTE_LO((U8)(byte)))
#define TWO_BYTE_UTF8_TO_NATIVE(high, low) UTF8_ACCUMULATE((U8)(high) & 0x1F, low)
#define EIGHT_BIT_UTF8_TO_NATIVE TWO_BYTE_UTF8_TO_NATIVE
#define NATIVE_TO_UNI(character) (character)
#define UNI_TO_NATIVE(character) (character)
#define NATIVE_TO_LATIN1(character) (character)
#define LATIN1_TO_NATIVE(character) (character)
#define NATIVE_TO_ASCII(character) (character)
#define ASCII_TO_NATIVE(character) (character)
#define NATIVE_TO_UTF(byte) (byte)
#define UTF_TO_NATIVE(byte) (byte)
#define UTF_START_MASK(size) ((size) >= 7 ? 0 : 0x1F >> ((size) - 2))
#define UTF_START_MARK(size) ((size) > 7 ? 0xFF : 0xFF & 0xFE << (7 - (size)))
#define PERL_UNICODE_MAX 0x10FFFF
#define UNICODE_REPLACEMENT 0xFFFD
#define UNICODE_BYTE_ORDER_MARK 0xFEFF
#define REPLACEMENT_CHARACTER_UTF8 "\xEF\xBF\xBD"
#define BOM_UTF8 "\xEF\xBB\xBF"
#define UNICODE_IS_SURROGATE(character) (inRANGE(character, 0xD800, 0xDFFF))
#define UNICODE_IS_REPLACEMENT(character) ((character) == UNICODE_REPLACEMENT)
#define UNICODE_IS_SUPER(character) ((UV)(character) > PERL_UNICODE_MAX)
#define UNICODE_IS_NONCHAR(character) \
  (inRANGE(character, 0xFDD0, 0xFDEF) || (!UNICODE_IS_SUPER(character) && ((character) & 0xFFFE) == 0xFFFE))

#define UTF_CONTINUATION_MARK 0x80
#define UNICODE_SURROGATE_FIRST 0xD800
#define UNICODE_SURROGATE_LAST 0xDFFF
#define UTF8_WARN_SURROGATE 0
#define UTF8_WARN_NONCHAR 0
#define UTF8_WARN_SUPER 0
#define UTF8_WARN_ILLEGAL_INTERCHANGE 0
#define UTF8_ALLOW_ANYUV 0
#define UTF8_ALLOW_DEFAULT 0
#define UTF8_ALLOW_SURROGATE 0
#define UTF8_ALLOW_FFFF 0
#define UTF8_ALLOW_FE_FF 0
#define UNICODE_ALLOW_ANY 0
#define UTF8_DISALLOW_ILLEGAL_C9_INTERCHANGE (UTF8_DISALLOW_SURROGATE | UTF8_DISALLOW_SUPER)
#define UTF8_DISALLOW_ILLEGAL_INTERCHANGE (UTF8_DISALLOW_ILLEGAL_C9_INTERCHANGE | UTF8_DISALLOW_NONCHAR)
#define uvchr_to_utf8_flags(out, character, flags) uvchr_to_utf8(out, character)
#define uvuni_to_utf8_flags uvchr_to_utf8_flags
#define uvoffuni_to_utf8_flags uvchr_to_utf8_flags
#define uvuni_to_utf8 uvchr_to_utf8
#define utf8n_to_uvuni utf8n_to_uvchr
#define utf8_to_uvuni_buf utf8_to_uvchr_buf
#define utf8_to_uvchr(at, size) utf8n_to_uvchr(at, UTF8_MAXBYTES, size, 0)
#define valid_utf8_to_uvchr utf8_to_uvchr
#define utf8_to_uvuni utf8_to_uvchr
#define isUTF8_CHAR(at, end) (isUTF8_CHAR_flags(at, end, 0))
#define isSTRICT_UTF8_CHAR(at, end) (isUTF8_CHAR_flags(at, end, UTF8_DISALLOW_ILLEGAL_INTERCHANGE))
#define is_utf8_char_buf isUTF8_CHAR
#define is_utf8_char(at) (isUTF8_CHAR(at, (at) + UTF8SKIP(at)))
#define is_utf8_string_loclen(bytes, size, end, length) (is_utf8_string_loclen_flags(bytes, size, end, length, 0))
#define is_utf8_string_loc(bytes, size, end) (is_utf8_string_loclen(bytes, size, end, NULL))
#define is_utf8_string(bytes, size) (is_utf8_string_loc(bytes, size, NULL))
#define is_utf8_string_flags(bytes, size, flags) (is_utf8_string_loclen_flags(bytes, size, NULL, NULL, flags))
#define is_strict_utf8_string(bytes, size) (is_utf8_string_flags(bytes, size, UTF8_DISALLOW_ILLEGAL_INTERCHANGE))
#define is_c9strict_utf8_string(bytes, size) (is_utf8_string_flags(bytes, size, UTF8_DISALLOW_ILLEGAL_C9_INTERCHANGE))
#define is_utf8_invariant_string(bytes, size) (is_utf8_invariant_string_loc(bytes, size, NULL))
#define is_ascii_string is_utf8_invariant_string
#define is_invariant_string is_utf8_invariant_string
#define utf8_hop_forward(at, count, end) utf8_hop_safe(at, count, at, end)
#define utf8_hop_back(at, count, start) utf8_hop_safe(at, count, start, at)
#define utf8_hop(at, count) utf8_hop_safe(at, count, NULL, NULL)
