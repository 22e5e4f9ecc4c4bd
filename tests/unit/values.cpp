// Values, strings, arrays and hashes, as C++ sees them.
#include "tests/unit/in_runtime.hpp"
#include "vm/object/containers.hpp"

namespace skein {

TEST_CASE("numbers keep their kind, and print as perl prints them") {
  in_runtime([] {
    CHECK(Value(7).is_int());
    CHECK(Value(~std::uint64_t{0}).is(Tag::UInt));
    CHECK(to_utf8(~std::uint64_t{0}) == "18446744073709551615");
    CHECK(to_utf8(0.1 + 0.2) == "0.3");
    CHECK(to_int("42") == 42);
    CHECK(to_double("1e3") == 1000.0);
  });
}

TEST_CASE("only undef, the empty string and zero are false") {
  in_runtime([] {
    for (const Value& value : {Value(), Value(""), Value("0"), Value(0), Value(0.0)}) CHECK_FALSE(truth(value));
    for (const Value& value : {Value("0.0"), Value("00"), Value(" "), Value(-1)}) CHECK(truth(value));
  });
}

TEST_CASE("a string is shared on copy, and appended to in place only while unshared") {
  in_runtime([] {
    Ref<String> original = String::with_capacity(32);
    const String* address = original.get();
    StringBuilder in_place(std::move(original));
    in_place.append("warp");
    const Ref<String> kept = in_place.finish();
    CHECK(kept.get() == address);

    StringBuilder copied(kept);
    copied.append(" and weft");
    CHECK(kept->view() == "warp");
    CHECK(copied.string().view() == "warp and weft");
  });
}

TEST_CASE("equal characters are one key in either encoding") {
  in_runtime([] {
    const Ref<String> narrow = String::make("caf\xE9"), wide = upgraded(*narrow);
    CHECK(wide->size() == 5);
    CHECK(wide->length() == 4);
    const Ref<Hash> hash = Hash::make();
    hash->slot(*narrow) = 1;
    CHECK(hash->find(*wide) == hash->find(*narrow));
  });
}

TEST_CASE("a slot is boxed on demand, and assignment then writes through the box") {
  in_runtime([] {
    Value slot = 1;
    const Value other_name = alias(box(slot));
    assign(slot, 2);
    CHECK(load(other_name).as_int() == 2);
    unbox_if_unique(slot);
    CHECK(slot.is_box());
  });
}

TEST_CASE("a weak reference is undefined once its target is freed") {
  in_runtime([] {
    Ref<Array> target = Array::make();
    const Ref<Scalar> holder = Scalar::make(Value::reference(*target));
    holder->weaken();
    CHECK(target->refs == 1);
    target = nullptr;
    CHECK_FALSE(holder->get().is_defined());
  });
}

TEST_CASE("an array grows at both ends, and has holes") {
  in_runtime([] {
    const Ref<Array> array = Array::make();
    store(*array, 2, "last");
    unshift(*array, List{"first"});
    CHECK(array->size() == 4);
    CHECK_FALSE(exists(*array, 1));
    CHECK(to_utf8(fetch(*array, -1)) == "last");
    CHECK(to_utf8(shift(*array)) == "first");
  });
}

TEST_CASE("a hash keeps insertion order through deletions and growth") {
  in_runtime([] {
    const Ref<Hash> hash = Hash::make();
    for (int key = 0; key < 100; ++key) store(*hash, key, key);
    for (int key = 0; key < 100; ++key)
      if (key % 40) remove(*hash, key);
    store(*hash, 1, 1);
    std::string keys;
    for (Value key; (key = next_key(*hash)).is_defined();) keys += to_utf8(key) + " ";
    CHECK(keys == "0 40 80 1 ");
  });
}

TEST_CASE("a scalar can be tied, have a position and carry data, and loses each by itself") {
  struct Data : Magic {
    int number = 7;
  };
  in_runtime([] {
    const Value reference = evaluate(*String::make("our $text = 'warp'; \\$text"));
    auto& scalar = reference.as<Scalar>();
    scalar.attach(make<Data>());
    CHECK(to_utf8(evaluate(*String::make("our $text .= '!'"))) == "warp!");
    CHECK(to_int(evaluate(*String::make(R"(sub TIESCALAR { bless [] } sub FETCH { 'weft' }
                                            tie our $text, 'main'; $text =~ /we/g; pos $text)"))) == 2);
    CHECK(scalar.find_magic<Data>()->number == 7);
    scalar.detach(*scalar.find_magic<Data>());
    CHECK(to_utf8(evaluate(*String::make("ref tied our $text"))) == "main");
    evaluate(*String::make("untie our $text"));
    CHECK_FALSE(scalar.magic());
    CHECK(to_utf8(scalar.value) == "weft");
  });
}

TEST_CASE("a pinned box stays in its slot") {
  in_runtime([] {
    Value loose = 1, pinned = 2;
    box(loose);
    pin(box(pinned));
    unbox_if_unique(loose);
    unbox_if_unique(pinned);
    CHECK((!loose.is_box() && pinned.is_box()));
  });
}

TEST_CASE("a stamp holds until a sub that was looked up is changed") {
  in_runtime([] {
    const Value globs = evaluate(*String::make("[\\*wanted, \\*other, sub {}]"));
    const Array& parts = globs.as<Array>();
    Dependencies& dependencies = machine().dependencies;
    Dependencies::Stamp stamp;
    CHECK(dependencies.renew(stamp));
    dependencies.depend_on_sub(*String::make("wanted"));
    parts[1].as<Glob>().assign(parts[2]);
    CHECK(dependencies.holds(stamp));
    parts[0].as<Glob>().assign(parts[2]);
    CHECK_FALSE(dependencies.holds(stamp));
  });
}

TEST_CASE("a long chain of references is freed without recursion") {
  in_runtime([] {
    Ref<Array> innermost = Array::make();
    Value chain = Value::reference(*innermost);
    for (int link = 0; link < 500'000; ++link) chain = Value::reference(*Array::make(List{chain}));
    chain.clear();
    CHECK(innermost->refs == 1);
  });
}

}  // namespace skein
