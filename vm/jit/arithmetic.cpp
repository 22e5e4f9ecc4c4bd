// Arithmetic and comparison. There is a case for each pair of Int and Num that the op has met.
#include "vm/jit/families.hpp"

namespace skein::jit {

using namespace x86;

namespace {

struct Pair {
  bool are_whole() const { return left == Tag::Int && right == Tag::Int; }
  Tag left, right;
};

// Where there have been both, the integers were most likely only the first values, so floats come first.
std::optional<Pair> choose_pair(Translator& t, Tags left, Tags right, Tags allowed, bool are_same = false) {
  std::vector<Pair> pairs;
  for (const Tag x : {Tag::Num, Tag::Int})
    for (const Tag y : {Tag::Num, Tag::Int})
      if ((left & allowed).meets(x) && (right & allowed).meets(y) && (x == y || !are_same)) pairs.push_back({x, y});
  if (pairs.empty()) return std::nullopt;
  if (!(left | right).within(allowed)) t.expect_misses();
  return pairs[t.choose_case(pairs.size())];
}

struct Operands : Pair {
  Cell x, y;
};

Cell read_number(Translator& t, Operand operand, const Shape& seen, Tag tag) {
  Cell cell = t.read(operand, seen);
  t.guard(cell, tag);
  return cell;
}

std::optional<Operands> read_operands(Translator& t, Tags allowed = tags::numbers) {
  const Op& op = *t.op;
  const std::optional<Pair> pair =
      choose_pair(t, t.likely_tags(op.b, t.shape(1)), t.likely_tags(op.c, t.shape(2)), allowed, op.b == op.c);
  if (!pair) return std::nullopt;
  return Operands{*pair, read_number(t, op.b, t.shape(1), pair->left), read_number(t, op.c, t.shape(2), pair->right)};
}

asmjit::Operand second_operand(Translator& t, const Cell& cell) {
  if (const std::optional<std::int32_t> small = t.immediate(cell)) return asmjit::Imm(*small);
  return t.bits(cell);
}

Gp combine(Translator& t, Inst::Id instruction, const Cell& x, const Cell& y) {
  const Gp left = t.bits(x);
  const asmjit::Operand right = second_operand(t, y);
  const Gp result = t.new_register();
  t.as.mov(result, left);
  t.as.emit(instruction, result, right);
  return result;
}

Xmm combine_reals(Translator& t, Inst::Id instruction, const Cell& x, const Cell& y) {
  const Xmm left = t.real(x), right = t.real(y), result = t.new_real_register();
  t.as.movaps(result, left);
  t.as.emit(instruction, result, right);
  return result;
}

enum class Zero : std::uint8_t { Passes, Misses };

// See op::is_modest. Doubling the bits drops the sign, and taking one off then puts zero last.
void guard_modest(Translator& t, Xmm result, Zero zero) {
  constexpr std::uint64_t limit = 2 * std::bit_cast<std::uint64_t>(1e15) - 1;
  t.as.movq(rax, result);
  if (zero == Zero::Passes) t.as.add(rax, rax);
  else t.as.lea(rax, ptr(rax, rax, 0, -1));
  t.as.cmp(rax, t.literal(limit));
  t.as.jae(t.miss());
}

// For +, - and *.
Datum calculate(Translator& t, Overload operation, const Operands& operands, Zero zero) {
  const auto pick = [&](Inst::Id add, Inst::Id subtract, Inst::Id multiply) {
    return operation == Overload::Add ? add : operation == Overload::Subtract ? subtract : multiply;
  };
  if (operands.are_whole()) {
    const Gp result = combine(t, pick(Inst::kIdAdd, Inst::kIdSub, Inst::kIdImul), operands.x, operands.y);
    t.as.jo(t.miss());
    return {Tag::Int, result};
  }
  const Xmm result = combine_reals(t, pick(Inst::kIdAddsd, Inst::kIdSubsd, Inst::kIdMulsd), operands.x, operands.y);
  guard_modest(t, result, zero);
  return {.tags = Tag::Num, .real = result};
}

Gp divide_whole(Translator& t, const Operands& operands, Gp wanted) {
  const Gp dividend = t.bits(operands.x), divisor = t.bits(operands.y), result = t.new_register();
  if (t.immediate(operands.y).value_or(0) <= 0) {
    t.as.test(divisor, divisor);
    t.as.jle(t.miss());
  }
  if (t.op->code == OpCode::modulo) {
    t.as.test(dividend, dividend);
    t.as.js(t.miss());
  }
  t.as.mov(rax, dividend);
  t.as.cqo();
  t.as.idiv(divisor);
  t.as.mov(result, wanted);
  return result;
}

Gp shift(Translator& t, Inst::Id instruction, const Operands& operands) {
  constexpr int word_size = 64;
  const Gp count = t.bits(operands.y), value = t.bits(operands.x), result = t.new_register();
  t.as.cmp(count, word_size);
  t.as.jae(t.miss());
  t.as.mov(ecx, count.r32());
  t.as.mov(result, value);
  t.as.emit(instruction, result, cl);
  return result;
}

Gp calculate_whole(Translator& t, const Operands& operands) {
  const auto by = [&](Inst::Id instruction) { return combine(t, instruction, operands.x, operands.y); };
  switch (t.op->operation) {
    case Overload::Add: return by(Inst::kIdAdd);
    case Overload::Subtract: return by(Inst::kIdSub);
    case Overload::Multiply: return by(Inst::kIdImul);
    case Overload::Divide: return divide_whole(t, operands, rax);
    case Overload::Modulo: return divide_whole(t, operands, rdx);
    case Overload::BitAnd: return by(Inst::kIdAnd);
    case Overload::BitOr: return by(Inst::kIdOr);
    case Overload::BitXor: return by(Inst::kIdXor);
    case Overload::ShiftLeft: return shift(t, Inst::kIdShl, operands);
    default: return shift(t, t.op->code == OpCode::integer ? Inst::kIdSar : Inst::kIdShr, operands);
  }
}

bool is_comparison(Overload operation) { return operation >= Overload::Less && operation <= Overload::NotEqual; }

// Sets the flags, and gives the condition under which the op's comparison holds.
CondCode compare_numbers(Translator& t, const Operands& operands) {
  using enum CondCode;
  constexpr std::array of_integers{kL, kLE, kG, kGE, kE, kNE}, of_reals{kB, kBE, kA, kAE, kE, kNE};
  const auto which = static_cast<std::size_t>(t.op->operation) - static_cast<std::size_t>(Overload::Less);
  if (operands.are_whole()) {
    const Gp left = t.bits(operands.x);
    t.as.emit(Inst::kIdCmp, left, second_operand(t, operands.y));
    return of_integers[which];
  }
  const Xmm left = t.real(operands.x), right = t.real(operands.y);
  t.as.ucomisd(left, right);
  t.as.jp(t.miss());
  return of_reals[which];
}

Datum truncate(Translator& t, const Cell& operand) {
  const Xmm real = t.real(operand);
  const Gp whole = t.new_register();
  const Label done = t.as.newLabel();
  guard_modest(t, real, Zero::Misses);
  t.as.cvttsd2si(whole, real);
  t.as.test(whole, whole);
  t.as.short_().jnz(done);
  t.as.movq(rax, real);  // It may be -0.
  t.as.test(rax, rax);
  t.as.js(t.miss());
  t.as.bind(done);
  return {Tag::Int, whole};
}

Datum square_root(Translator& t, const Cell& operand) {
  const Xmm real = t.real(operand), root = t.new_real_register();
  t.as.xorps(root, root);
  t.as.ucomisd(real, root);
  t.as.jb(t.miss());
  t.as.sqrtsd(root, real);
  return {.tags = Tag::Num, .real = root};
}

Datum change_sign(Translator& t, const Cell& operand) {
  const Gp whole = t.bits(operand), result = t.new_register();
  t.as.mov(result, whole);
  t.as.neg(result);
  t.as.jo(t.miss());
  if (t.op->operation == Overload::Abs) t.as.cmovs(result, whole);
  return {Tag::Int, result};
}

}  // namespace

bool arithmetic(Translator& t) {
  const std::optional<Operands> operands = read_operands(t);
  if (!operands) return false;
  const OpCode code = t.op->code;
  const Overload operation = code == OpCode::add        ? Overload::Add
                             : code == OpCode::subtract ? Overload::Subtract
                                                        : Overload::Multiply;
  put(t, calculate(t, operation, *operands, code == OpCode::multiply ? Zero::Misses : Zero::Passes));
  return true;
}

// A divisor of zero gives a quotient that is not modest.
bool divide(Translator& t) {
  const std::optional<Operands> operands = read_operands(t);
  if (!operands) return false;
  const Xmm quotient = combine_reals(t, Inst::kIdDivsd, operands->x, operands->y);
  guard_modest(t, quotient, Zero::Passes);
  if (operands->left == Tag::Num) {
    put(t, {.tags = Tag::Num, .real = quotient});
    return true;
  }
  const Datum result{tags::numbers, t.new_register(), t.new_register()};
  t.as.cvttsd2si(result.bits, quotient);
  t.as.xorps(xmm0, xmm0);
  t.as.cvtsi2sd(xmm0, result.bits);
  t.as.movq(rax, quotient);
  t.as.mov(result.tag.r32(), static_cast<int>(Tag::Int));
  t.as.mov(edx, static_cast<int>(Tag::Num));
  t.as.ucomisd(xmm0, quotient);
  t.as.cmovne(result.bits, rax);
  t.as.cmovne(result.tag.r32(), edx);
  put(t, result);
  return true;
}

// %, the bitwise operators, and those under `use integer`.
bool integer(Translator& t) {
  using enum Overload;
  constexpr std::array handled{Add, Subtract, Multiply, Divide, Modulo, BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight};
  if (is_comparison(t.op->operation)) return compare(t);
  if (std::ranges::count(handled, t.op->operation) == 0) return false;
  const std::optional<Operands> operands = read_operands(t, Tag::Int);
  if (!operands) return false;
  const Gp result = calculate_whole(t, *operands);
  if (t.op->code == OpCode::bitwise) {
    t.as.test(result, result);  // It would be a UInt.
    t.as.js(t.miss());
  }
  put(t, {Tag::Int, result});
  return true;
}

bool compare(Translator& t) {
  if (t.op->operation == Overload::StringEqual || t.op->operation == Overload::StringNotEqual)
    return compare_strings(t);
  if (!is_comparison(t.op->operation)) return false;
  const std::optional<Operands> operands = read_operands(t, t.op->code == OpCode::integer ? Tag::Int : tags::numbers);
  if (!operands) return false;
  put_condition(t, compare_numbers(t, *operands));
  return true;
}

bool order(Translator& t) {
  if (t.op->operation != Overload::Compare) return false;
  const std::optional<Operands> operands = read_operands(t, Tag::Int);
  if (!operands) return false;
  const Gp left = t.bits(operands->x), right = t.bits(operands->y), result = t.new_register();
  t.as.cmp(left, right);
  t.as.setg(al);
  t.as.setl(dl);
  t.as.sub(al, dl);
  t.as.movsx(result, al);
  put(t, {Tag::Int, result});
  return true;
}

bool unary(Translator& t) {
  const Overload operation = t.op->operation;
  const Tags allowed = operation == Overload::Sqrt                                   ? Tag::Num
                       : operation == Overload::Int                                  ? tags::numbers
                       : operation == Overload::Negate || operation == Overload::Abs ? Tag::Int
                                                                                     : Tags();
  const Tags likely = t.likely_tags(t.op->b, t.shape(1));
  const std::optional<Pair> pair = choose_pair(t, likely, likely, allowed, true);
  if (!pair) return false;
  const Cell operand = read_number(t, t.op->b, t.shape(1), pair->left);
  if (operation == Overload::Sqrt) put(t, square_root(t, operand));
  else if (operation != Overload::Int) put(t, change_sign(t, operand));
  else put(t, pair->left == Tag::Int ? t.fetch(operand) : truncate(t, operand));
  return true;
}

bool step(Translator& t) {
  const Op& op = *t.op;
  const bool gives_old = op.code == OpCode::post_step;
  const Shape& seen = t.shape(gives_old ? 1 : 0);
  if (!seen.inner.meets(Tag::Int) || (gives_old && op.has(Op::Assigns))) return false;
  if (seen.inner != Tag::Int) t.expect_misses();
  Cell variable = t.variable(t.cell(gives_old ? op.b : op.a), seen);
  t.guard(variable, Tag::Int);
  const Gp old = t.bits(variable), stepped = t.new_register();
  t.as.mov(stepped, old);
  t.as.add(stepped, op.operation == Overload::Increment ? 1 : -1);
  t.as.jo(t.miss());
  Cell target = gives_old ? t.target(t.shape(0)) : Cell();
  t.store(variable, {Tag::Int, stepped});
  if (gives_old) t.store(target, {Tag::Int, old});
  return true;
}

bool element_modify(Translator& t) {
  using enum Overload;
  const Op& op = *t.op;
  const bool is_step = op.operation == Increment || op.operation == Decrement;
  const Overload operation = op.operation == Increment ? Add : op.operation == Decrement ? Subtract : op.operation;
  const bool is_handled = operation == Add || operation == Subtract || operation == Multiply;
  if (!is_handled || op.variant != Variant::Standard || op.has(Op::Assigns) || !can_find_element(t)) return false;
  const Shape& seen = t.seen().element;
  const std::optional<Pair> pair =
      choose_pair(t, seen.inner, t.likely_tags(op.d, t.shape(3)), is_step ? Tag::Int : tags::numbers);
  if (!pair) return false;

  Cell element = t.variable(find_element(t, unwritable), seen);
  t.guard(element, pair->left);
  const Datum old = op.code == OpCode::element_post_step ? t.fetch(element) : Datum();
  const Datum result =
      calculate(t, operation, {*pair, element, read_number(t, op.d, t.shape(3), pair->right)}, Zero::Misses);
  Cell target = t.target(t.shape(0));
  t.store(element, result);
  t.store(target, op.code == OpCode::element_post_step ? old : result);
  return true;
}

}  // namespace skein::jit
